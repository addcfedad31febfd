import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { LogReader } from "../../src/log-reader";
import type { Call, LogPage, LogParams } from "../../src/protocol";

function reading() {
  const asked: { params: LogParams; answer: PromiseWithResolvers<LogPage> }[] = [];
  const shown: string[] = [];
  const call = (_: string, params: LogParams) => {
    asked.push({ params, answer: Promise.withResolvers() });
    return asked.at(-1)?.answer.promise;
  };
  const reader = new LogReader(call as Call, "a", {
    page: (where, { after }, { hasLater }) => shown.push(`${where} ${after}${hasLater ? " …" : ""}`),
    problem: (text) => text && shown.push(text),
  });
  const answer = async (page: Partial<LogPage> | Error, request = asked.at(-1)) => {
    if (page instanceof Error) request?.answer.reject(page);
    else request?.answer.resolve({ entries: [], after: "", more: false, ...page });
    await tick();
  };
  return { reader, asked, shown, answer };
}

test("a conversation is followed through a burst, a lost connection and a rewind", async () => {
  const { reader, asked, shown, answer } = reading();
  reader.open();
  await answer({ after: "1" });
  await answer({ after: "2", more: true });
  await answer(new Error("lost"));
  reader.retry();
  assert.deepEqual(asked.at(-1)?.params, { agent: "a", after: "2", wait: true });
  await answer({ after: "3", reset: true });
  assert.deepEqual(shown, ["instead 1", "after 2", "lost", "instead 3"]);
});

test("a hit in the middle is read on only when asked, and the page that it replaced is dropped", async () => {
  const { reader, asked, shown, answer } = reading();
  reader.open();
  reader.open("2026-01-01T00:00:00Z");
  await answer({ after: "end" }, asked[0]);
  await answer({ after: "1", more: true });
  reader.retry();
  assert.equal(asked.length, 2);
  reader.later();
  await answer({ after: "2" });
  assert.deepEqual(shown, ["instead 1 …", "after 2"]);
  assert.equal(asked.at(-1)?.params.wait, true);
});
