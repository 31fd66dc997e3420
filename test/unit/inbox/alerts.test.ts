import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Alerts } from "../../../electron/features/inbox/alerts.ts";
import { Inbox } from "../../../electron/features/inbox/inbox.ts";
import { UserData } from "../../../electron/user-data/user-data.ts";
import { BUSY, WAITING, writeAgent } from "../../support/logs/agents.ts";
import { answer, apiError, call, log, result, user } from "../../support/logs/claude-code.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";

const go = user("go");

test("each event alerts once, and what was there at the start does not", async () => {
  const home = scratchDir();
  writeAgent(home, "before", [go, apiError("API Error: 500")], { secsAgo: 60 });
  const lines = [go, call("a")].map((line) => ({ ...line, timestamp: new Date().toISOString() }));
  const path = writeAgent(home, "s", lines, { live: BUSY });
  const { events } = await openService(null, { home, watch: true });
  const alerts = () => events.flatMap(({ alert }) => alert?.message ?? []);
  writeAgent(home, "s", lines, { live: WAITING });
  await expect.poll(alerts, SOON).toHaveLength(1);
  appendFileSync(path, jsonLines({ type: "custom-title", customTitle: "Named", sessionId: "s" }));
  writeAgent(home, "later", [go, answer("Should I push this?")], { secsAgo: -2 });
  await expect.poll(alerts, SOON).toEqual(["Allow or refuse: run `ls`", "Answer: Should I push this?"]);
});

/** Gives a function that writes a busy agent's log, lets one check pass, and says what that did. */
async function watchedAgent(home = scratchDir()) {
  writeAgent(home, "s", [go], { live: BUSY });
  const { catalog, host } = await openService(null, { home });
  const inbox = new Inbox(catalog, new UserData(host));
  const [entries, emit] = [vi.spyOn(inbox, "entries"), vi.fn()];
  const alerts = new Alerts(catalog, inbox, emit);
  return async (lines: object[], secsAgo = 0) => {
    const before = catalog.revision();
    writeAgent(home, "s", lines, { live: BUSY, secsAgo });
    await catalog.rescan();
    for (const { key } of catalog.changesSince(before).sessions) alerts.sessionChanged(key);
    vi.clearAllMocks();
    await alerts.check();
    return { looks: entries.mock.calls.length, told: emit.mock.calls.map(([{ type }]) => type) };
  };
}

test("an agent that goes on working costs no look at the other sessions, until it is stuck", async () => {
  const write = await watchedAgent();
  const tries = ["a", "b", "c", "d", "e", "f"].flatMap((id) => [
    call(id),
    result(id, "Exit code 1", { is_error: true }),
  ]);
  await write([go, ...tries.slice(0, 1)]);
  expect(await write([go, ...tries.slice(0, 2)])).toEqual({ looks: 0, told: [] });
  expect(await write([go, ...tries])).toEqual({ looks: 1, told: ["inbox-changed"] });
});

test("a sub-agent's entry that was told of goes when its parent goes on", async () => {
  const home = scratchDir();
  const write = await watchedAgent(home);
  const timestamp = new Date(Date.now() + 1000).toISOString();
  writeLog(
    join(home, ".claude/projects/-code-shop/s/subagents/agent-a.jsonl"),
    ...log(user("dig"), apiError("API Error: 500")).map((line) => ({
      ...line,
      isSidechain: true,
      sessionId: "s",
      timestamp,
    })),
  );
  const waiting = [go, call("t", "Task", { prompt: "dig" })];
  expect((await write(waiting)).told).toEqual(["inbox-changed"]);
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await write(waiting, 120)).told).toEqual(["alert"]);
  expect((await write([...waiting, result("t"), call("next")])).told).toEqual(["inbox-changed"]);
});
