// Nothing of a project runs before the person has agreed to it.

import * as vscode from "vscode";
import type { Client } from "./client";
import type { ProjectParams } from "./protocol";
import { joined } from "./text";
import { agreed } from "./ui";

export function needTrust(refused = "No agent is started"): void {
  if (!vscode.workspace.isTrusted) throw new Error(`${refused} from an untrusted workspace. Trust this one first.`);
}

/** Whether the commands of a project's .agentd.toml may run. If they are new or have changed, it shows them and asks. */
export async function trustProject(client: Client, where: ProjectParams): Promise<boolean> {
  if (!(await client.connected()).daemon.capabilities["project/get"]) return true;
  const { trusted, file, setup, check, digest } = await client.call("project/get", where);
  if (trusted) return true;
  const commands = joined("\n", ...setup.map((command) => `Set-up: ${command}`), check && `Check: ${check}`);
  if (!(await agreed("Run this project's commands?", `${file} has:\n\n${commands}`, "Trust and Run"))) return false;
  await client.call("project/trust", { ...where, digest });
  return true;
}
