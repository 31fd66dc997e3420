import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { answer, log, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";

const COUNT = 300;

/** Its timers stand still until the test moves them. */
async function launchBesideWindow(write) {
  const dir = scratchDir();
  write(dir);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const service = await openService([dir], { watch: true, hasWindow: true, ready: false });
  onTestFinished(() => void vi.runOnlyPendingTimers().useRealTimers());
  return service;
}

function writeMany(dir) {
  for (let n = 1; n <= COUNT; n++) {
    const path = join(dir, `s${n}.jsonl`);
    writeLog(
      path,
      ...log(user(`Task ${n}`), answer("Done")).map((line) => ({ ...line, sessionId: `s${n}` })),
    );
    utimesSync(path, n, n);
  }
}

test("older sessions are read once the window has drawn the newest", async () => {
  const { catalog, ask, ready } = await launchBesideWindow(writeMany);
  await expect.poll(() => catalog.get(`claude-code:s${COUNT}`), SOON).toBeDefined();
  const first = await ask("changes", { since: 0 });
  expect(first.progress.phase).toBe("reading");
  expect(first.sessions.length).toBeLessThan(COUNT);
  vi.advanceTimersByTime(200);
  await ready;
  expect(catalog.sessions()).toHaveLength(COUNT);
});

test("they are read although the window never asks", async () => {
  const { catalog, ready } = await launchBesideWindow(writeMany);
  vi.advanceTimersByTime(2000);
  await ready;
  expect(catalog.sessions()).toHaveLength(COUNT);
});

test("with nothing to draw, a large session is read at once", async () => {
  const { catalog, ready } = await launchBesideWindow((dir) => {
    writeLog(join(dir, "other.jsonl"), { not: "a session" });
    writeLog(join(dir, "large.jsonl"), ...log(user("Go"), answer("x".repeat(1_000_000))));
  });
  await ready;
  expect(catalog.sessions()).toHaveLength(1);
});
