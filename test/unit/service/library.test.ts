import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { calendarOf } from "../../../shared/text/calendar.ts";
import { hostOf } from "../../../electron/files/host.ts";
import { createService } from "../../../electron/service/service.ts";
import { loopscope } from "../../support/cli.ts";
import { answer, apiError, log, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { askChecked, openService } from "../../support/service.ts";

test.each([
  ["America/Los_Angeles", "2026-03-08", "2026-03-08T08:00Z", 23],
  ["America/Los_Angeles", "2026-11-01", "2026-11-01T07:00Z", 25],
  ["America/Santiago", "2025-09-07", "2025-09-07T04:00Z", 23],
  ["Asia/Kathmandu", "2026-01-01", "2025-12-31T18:15Z", 24],
])("in %s, %s starts at %s and has %i hours", (zone, day, start, hours) => {
  const startMs = Date.parse(start);
  const endMs = startMs + hours * 3_600_000;
  for (const at of [startMs, endMs - 1]) expect(calendarOf(zone)(at)).toEqual({ day, startMs, endMs });
});

test("a zone that does not exist is named", async () => {
  const { ask } = await openService([scratchDir()]);
  await expect(ask("activity", { timeZone: "Mars/Base" })).rejects.toThrow("time zone Mars/Base");
});

test("only a folder that was removed can be put back", async () => {
  const { ask, addFolder } = await openService(null);
  const [added, other] = [scratchDir(), scratchDir()];
  await addFolder(added);
  await ask("changeSettings", { removeFolder: other });
  await expect(ask("changeSettings", { restoreFolder: other })).rejects.toThrow(
    "Only a folder that was removed",
  );
  expect(await ask("changeSettings", { removeFolder: added })).toMatchObject({ folders: [] });
  expect(await ask("changeSettings", { restoreFolder: added })).toMatchObject({ folders: [added] });
});

test("a run that was started with the demo never shows the person's sessions, and a later run none of the demo's", async () => {
  const home = scratchDir();
  writeLog(join(home, ".claude/projects/app/session.jsonl"), ...log(user("Mine"), answer("Yes.")));
  const resources = new AsyncDisposableStack();
  onTestFinished(() => resources.disposeAsync());
  const host = hostOf(process.platform, {}, home);
  const demo = resources.use(createService({ dirs: null, demo: true, watch: false }, host, () => {}));
  await demo.ready;
  await askChecked(demo, "closeDemo", {});
  const shown = demo.catalog.summaries();
  expect(shown.map(({ key }) => key)).not.toContain("claude-code:session");
  await askChecked(demo, "star", { key: shown.at(-1).key, starred: true });
  await resources.disposeAsync();
  const { catalog, ask } = await openService(null, { home });
  expect(catalog.summaries()).toMatchObject([{ firstPrompt: "Mine" }]);
  expect(await ask("copies")).toMatchObject({ copies: [] });
});

test("list --status takes a cause", () => {
  const dir = scratchDir();
  const write = (sessionId, ending) =>
    writeLog(
      join(dir, `${sessionId}.jsonl`),
      ...log(user("Go"), ending).map((line) => ({ ...line, sessionId })),
    );
  write("limited", apiError("API Error: 429 Rate limit reached", { error: "rate_limit" }));
  write("broken", apiError("API Error: 500 Internal server error"));
  expect(loopscope(["--json", "--dir", dir, "list", "--status", "rate-limit"]).json()).toMatchObject([
    { key: "claude-code:limited" },
  ]);
});
