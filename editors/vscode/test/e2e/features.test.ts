// Tests that each start from an empty window, so that any one can be run alone. Each feature has a file.

import { describe } from "node:test";
import type { Agent } from "../../src/protocol";
import { approvals } from "./features/approvals";
import { checkouts } from "./features/checkouts";
import { editing } from "./features/editing";
import { resuming } from "./features/resuming";
import { status } from "./features/status";
import { strayInput } from "./features/stray-input";
import { missingTools } from "./sandbox";
import { rounds, Stage } from "./stage";

describe("the extension's features", { skip: missingTools() }, () => {
  const stage = new Stage(
    "features",
    async (box, editor) => {
      box.configure(box.at.env.AGENTD_HOME);
      await editor.open({
        trusted: true,
        settings: { "files.autoSave": "off", "workbench.editor.enablePreview": false },
      });
    },
    async (box, editor) => {
      const agents = (await box.agentd<Agent[]>("list")).filter(({ managed }) => managed);
      await Promise.all(agents.map(({ id }) => box.agentd("rm", id)));
      await editor.reset();
    },
  );
  for (let round = 0; round < rounds; round++) {
    for (const feature of [strayInput, approvals, status, checkouts, resuming, editing]) feature(stage);
  }
});
