import assert from "node:assert/strict";
import { test } from "node:test";
import { contributes } from "../../package.json";

test("every command is in the palette, but for the buttons of a comment's box", () => {
  const hidden = contributes.menus.commandPalette.filter(({ when }) => when === "false").map(({ command }) => command);
  assert.deepEqual(hidden, ["agentd.addComment", "agentd.saveComment", "agentd.cancelComment"]);
});

test("every button of a row is in that row's menu too, where a keyboard reaches it", () => {
  const items = contributes.menus["view/item/context"].map(({ command, when, group }) => ({
    name: `${command} on ${/\/\^(\w+)/.exec(when)?.[1] ?? ""}`,
    isButton: group.startsWith("inline"),
  }));
  const inMenus = items.filter(({ isButton }) => !isButton).map(({ name }) => name);
  assert.deepEqual(
    items.filter(({ name }) => !inMenus.includes(name)),
    [],
  );
});
