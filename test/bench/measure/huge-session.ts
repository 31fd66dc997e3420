import { scratchDir } from "../../support/scratch.ts";
import { CorpusWriter } from "../corpus/make-corpus.ts";
import { timeGesture } from "../tools/gestures.ts";
import { launch, LOOPSCOPE } from "../tools/launch.ts";
import { memoryMb } from "../tools/processes.ts";
import { report } from "../tools/results.ts";
import type { Floors } from "./floors.ts";
import { msUntilPast, SESSION_ROW } from "./window-launch.ts";
import { HISTORY, HIT } from "./window-use.ts";

export async function measureHugeSession(dir: string, seed: number, floors: Floors) {
  const writer = new CorpusWriter(dir, seed);
  const needle = writer.needle();
  const { title, lastMessage } = writer.marked("claude-code", 2.2e9, Date.UTC(2026, 0, 1), "Huge", [
    [0.99, { result: needle }],
  ]);
  await using app = await launch(LOOPSCOPE, ["--dir", dir], scratchDir(), [SESSION_ROW, title]);
  report(
    "A 2.2 GB session: first launch to its row, over the empty window",
    app.launchMs - floors.emptyMs,
    "ms",
  );
  const page = await app.page();
  const click = () => page.locator(SESSION_ROW, { hasText: title }).click();
  report("Open it", await timeGesture(page, click, HISTORY, lastMessage), "ms");
  await msUntilPast(app, "reading", "indexing");
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill(needle.slice(0, -1));
  report(
    "Find a word near its end",
    await timeGesture(page, () => page.keyboard.press(needle.at(-1)!), HIT, needle),
    "ms",
  );
  report("Memory then, over the empty window", memoryMb(app.pid) - floors.emptyMb, "MB");
}
