// Tests that each start from an empty window, so that any one can be run alone. Each feature has a file.

import { describe } from "node:test";
import type { Agent } from "../../src/protocol";
import { approvals } from "./features/approvals";
import { checkouts } from "./features/checkouts";
import { conversing } from "./features/conversing";
import { daily } from "./features/daily";
import { editing } from "./features/editing";
import { limits } from "./features/limits";
import { resuming } from "./features/resuming";
import { reviewing } from "./features/reviewing";
import { status } from "./features/status";
import { strayInput } from "./features/stray-input";
import { missingTools } from "./sandbox";
import { rounds, Stage } from "./stage";

/** Leaves the workspace with its first commit, and no other file, worktree or branch. */
const emptyRepository = `
  git worktree list --porcelain | sed -n '2,$s/^worktree //p' | while read -r tree; do git worktree remove --force "$tree"; done
  for branch in $(git branch --format '%(refname:short)'); do [ "$branch" = main ] || git branch -D "$branch"; done
  git reset --hard "$(git rev-list --max-parents=0 HEAD)"
  git clean -fd`;

describe("the extension's features", { skip: missingTools() }, () => {
  const stage = new Stage(
    "features",
    async (box, editor) => {
      box.configure(box.at.env.AGENTD_HOME);
      await box.commit();
      await editor.open({
        trusted: true,
        settings: { "files.autoSave": "off", "workbench.editor.enablePreview": false },
      });
    },
    async (box, editor) => {
      const agents = (await box.agentd<Agent[]>("list")).filter(({ managed }) => managed);
      await Promise.all(agents.map(({ id }) => box.agentd("rm", id)));
      await editor.reset();
      await box.exec("sh", "-ec", emptyRepository);
    },
  );
  const features = [daily, strayInput, approvals, reviewing, conversing, status, limits, checkouts, resuming, editing];
  for (let round = 0; round < rounds; round++) for (const feature of features) feature(stage);
});
