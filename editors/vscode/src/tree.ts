import * as vscode from "vscode";
import { Places } from "./places";
import type { Row, Target } from "./rows";
import { joined, line, shorten, visible } from "./text";
import { caughtUp } from "./window";

/** Shows rows in a tree view, and has VS Code draw again only those that change. */
export class RowTree implements vscode.TreeDataProvider<string> {
  private readonly changed = new vscode.EventEmitter<string[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  readonly places = new Places();

  private readonly unfolded = new Set<string>();
  private roots: Row[] = [];
  private nodes = new Map<string, { row: Row; parent: string | undefined; look: string }>();

  /** `refolded` hears when the person has folded or unfolded a row. */
  constructor(private readonly refolded: () => void) {}

  /** Says whether VS Code was told of a change. */
  show(roots: Row[]): boolean {
    const earlier = this.nodes;
    const stale: string[] = [];
    const visit = (row: Row, parent: string | undefined, covered: boolean) => {
      const look = JSON.stringify({ ...row, children: row.children?.map((child) => child.id) });
      const differs = !covered && earlier.get(row.id)?.look !== look;
      if (differs) stale.push(row.id);
      this.nodes.set(row.id, { row, parent, look });
      for (const child of row.children ?? []) visit(child, row.id, covered || differs);
    };
    const reordered = roots.length !== this.roots.length || roots.some((row, i) => row.id !== this.roots[i]?.id);
    this.nodes = new Map();
    this.roots = roots;
    for (const row of roots) visit(row, undefined, reordered);
    this.places.update(roots, (row) => this.isOpen(row));
    if (reordered) this.changed.fire(undefined);
    else if (stale.length > 0) this.changed.fire(stale);
    return reordered || stale.length > 0;
  }

  isUnfolded(fold: string): boolean {
    return this.unfolded.has(fold);
  }

  /** Notes that the person has folded or unfolded a row. */
  toggled(id: string, isOpen: boolean): void {
    const fold = this.row(id)?.fold;
    if (fold && isOpen) this.unfolded.add(fold);
    else if (fold) this.unfolded.delete(fold);
    this.places.shift();
    this.refolded();
  }

  row(id: string): Row | undefined {
    return this.nodes.get(id)?.row;
  }

  /** The id of an agent's own row. */
  idOf(agent: string): string | undefined {
    return [...this.nodes.values()].find(({ row }) => row.agent === agent)?.row.id;
  }

  getChildren(id?: string): string[] {
    this.places.fetched(caughtUp());
    // VS Code drops the event of a row that is unfolded while it is fetched again, but it still asks for the children.
    const row = this.row(id ?? "");
    if (row && !this.isOpen(row)) this.toggled(row.id, true);
    return (id === undefined ? this.roots : (this.row(id)?.children ?? [])).map((row) => row.id);
  }

  getParent(id: string): string | undefined {
    return this.nodes.get(id)?.parent;
  }

  getTreeItem(id: string): vscode.TreeItem {
    this.places.fetched(caughtUp());
    const row = this.row(id);
    if (!row) return new vscode.TreeItem("");
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const [label, description] = [line(row.label), line(row.description ?? "")];
    const item = new vscode.TreeItem(label, !row.children?.length ? None : this.isOpen(row) ? Expanded : Collapsed);
    item.id = id;
    item.description = description;
    // A string, unlike a MarkdownString, is shown as it is.
    item.tooltip = visible(shorten(row.tooltip ?? row.label, 2000));
    item.accessibilityInformation = { label: joined(", ", label, description) };
    item.contextValue = row.context;
    if (row.icon) {
      const { id, color } = row.icon;
      item.iconPath = new vscode.ThemeIcon(id, color ? new vscode.ThemeColor(color) : undefined);
    }
    const { agent, question, option, turn, path, comment, at } = row;
    const target: Target = { id, agent, question, option, turn, path, comment, at };
    if (row.click) item.command = { command: row.click, title: label, arguments: [target] };
    return item;
  }

  private isOpen({ fold }: Row): boolean {
    return !fold || this.unfolded.has(fold);
  }
}
