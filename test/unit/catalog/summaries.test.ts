import { join } from "node:path";
import { expect, test } from "vitest";
import { goldenEvents } from "../../support/phi-events.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";
import { piLog } from "../../support/logs/pi.ts";

test.each([
  [14, { status: "running", cause: null }],
  [16, { status: "aborted", cause: { kind: "cut-off", inferred: true } }],
])("with no proof of life, an open loop that is %i minutes quiet is %o", async (minutes, expected) => {
  const pi = piLog("quiet", Date.now() - minutes * 60_000);
  const { ask } = await openService([writeLog(join(scratchDir(), "a.jsonl"), pi.header, pi.prompt(0, "Go"))]);
  expect(await ask("page", { key: "pi:quiet", loops: [0], items: [] })).toMatchObject({ loops: [expected] });
});

test("uptime counts parallel loops once", async () => {
  const { catalog, ask } = await openService([goldenEvents("parallel-group")]);
  const [{ key, uptimeSecs }] = catalog.summaries();
  const { loops } = await ask("page", { key, loops: [0, 1, 2], items: [] });
  const spanMs =
    Math.max(...loops.map((loop) => loop.endedAt)) - Math.min(...loops.map((loop) => loop.startedAt));
  expect(uptimeSecs).toBe(Math.round(spanMs / 1000));
  expect(loops.reduce((sum, loop) => sum + loop.endedAt - loop.startedAt, 0)).toBeGreaterThan(spanMs + 1000);
});

test("a sub-agent hangs under the loop and the call that started it", async () => {
  const { catalog, ask } = await openService([goldenEvents("subagent-linked")]);
  const child = catalog.summaries().find((session) => session.parentKey)!;
  const detail = await ask("session", { key: child.parentKey });
  expect(detail.loops).toMatchObject([{ childKeys: [child.key] }]);
  const address = { loop: 0, item: detail.loops[0].letters.indexOf("t") };
  expect(await ask("wholeItem", { key: child.parentKey, address })).toMatchObject({ childKey: child.key });
});

test("a loop that runs over midnight gives each day its share", async () => {
  const pi = piLog("late", new Date(2026, 5, 1, 23, 59).getTime());
  const { ask } = await openService([
    writeLog(join(scratchDir(), "a.jsonl"), pi.header, pi.prompt(0, "Go"), pi.reply(180, "Ok")),
  ]);
  expect(await ask("activity")).toEqual([
    { day: "2026-06-01", activeSecs: 60, outcomes: {}, keys: ["pi:late"] },
    { day: "2026-06-02", activeSecs: 120, outcomes: { completed: 1 }, keys: ["pi:late"] },
  ]);
});

test("a page clips huge output, which is still there whole", async () => {
  const pi = piLog("huge");
  const output = "line of output\n".repeat(100_000);
  const path = writeLog(
    join(scratchDir(), "a.jsonl"),
    pi.header,
    pi.prompt(0, "Go"),
    pi.call(1, "c", "bash", { command: "yes" }),
    pi.result(2, "c", output),
  );
  const { ask } = await openService([path]);
  const address = { loop: 0, item: 1 };
  const page = await ask("page", { key: "pi:huge", loops: [], items: [address] });
  expect(page.items).toMatchObject([{ clipped: true, headline: "yes" }]);
  expect(JSON.stringify(page).length).toBeLessThan(10_000);
  expect((await ask("wholeItem", { key: "pi:huge", address })).result.text).toBe(output);
});

test("calls from outside are checked before they run", async () => {
  const { ask } = await openService([]);
  await expect(ask("constructor")).rejects.toThrow("no method named constructor");
  await expect(ask("session", { key: "a", path: "/etc" })).rejects.toThrow("There is no field named path.");
  await expect(ask("session", { key: goldenEvents("single-loop") })).rejects.toThrow("There is no session");
});
