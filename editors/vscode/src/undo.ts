// Taking a turn's changes out of the files, and putting them back. Each says first what it will do.

import type { Client } from "./client";
import { lineCounts } from "./describe";
import { type Agent, messageOf, reasonOf, type Undo, type UndoParams } from "./protocol";
import type { Reviews } from "./reviews";
import type { Target } from "./rows";
import { count, joined, listed } from "./text";
import { agentFor, agreed, busy, confirm } from "./ui";

const effects: Record<string, string> = { added: "Brings back", deleted: "Deletes" };

function preview({ files, notes }: Undo): string {
  const lines = files.map((file) => {
    const facts = joined(", ", !file.binary && lineCounts(file), file.merged && "keeps the edits made since");
    return joined(" ", effects[file.status] ?? "Changes", file.path, facts && `(${facts})`);
  });
  return joined("\n\n", listed(lines), notes.join("\n"));
}

export function undoCommands(client: Client, reviews: Reviews, changed: () => void) {
  async function carryOut(verb: "Undo" | "Redo", agent: Agent, params: UndoParams, risk?: string): Promise<void> {
    const method = verb === "Undo" ? "agent/undo" : "agent/redo";
    let plan: Undo;
    try {
      plan = await busy(`Looking at ${agent.name}'s files`, client.call(method, { ...params, dryRun: true }));
    } catch (error) {
      if (params.force || !["approximate", "shared"].includes(reasonOf(error) ?? "")) throw error;
      return carryOut(verb, agent, { ...params, force: true }, messageOf(error));
    }
    const question = `${verb} turn ${plan.turn} of ${agent.name}, in ${count(plan.files.length, "file")}?`;
    const [plain, telling] = [risk ? `${verb} Anyway` : verb, `${verb} and Tell the Agent`];
    const choice = await agreed(question, joined("\n\n", risk, preview(plan)), plain, telling);
    if (!choice) return;
    // With the token, the daemon does what was shown or nothing.
    await busy(question, client.call(method, { ...params, expect: plan.token, tell: choice === telling }));
    changed();
    await reviews.close(agent.id);
    confirm(`${verb === "Undo" ? "Undid" : "Redid"} turn ${plan.turn} of ${agent.name}`);
  }

  const pick = async (target: Target, title: string) => {
    await client.connected();
    return agentFor(client.roster, target, title, ({ managed, turnNumber }) => managed && !!turnNumber);
  };

  return {
    undo: async (target: Target) => {
      const agent = await pick(target, "Undo whose turn?");
      if (agent) await carryOut("Undo", agent, { agent: agent.id, turn: target.turn });
    },
    undoFile: async (target: Target) => {
      const found = await reviews.file(target, "Undo which file?");
      if (!found) return;
      const { agent, file } = found;
      const paths = file.oldPath ? [file.oldPath, file.path] : [file.path];
      await carryOut("Undo", agent, { agent: agent.id, turn: target.turn, paths });
    },
    redo: async (target: Target) => {
      const agent = await pick(target, "Redo whose turn?");
      if (agent) await carryOut("Redo", agent, { agent: agent.id });
    },
  };
}
