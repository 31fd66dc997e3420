import { setTimeout as sleep } from "node:timers/promises";
import { writeAgent } from "../../support/logs/agents.ts";
import { billedLoop } from "../../support/logs/billed.ts";
import { scratchDir } from "../../support/scratch.ts";
import { appendPrompt, timeGesture } from "../tools/gestures.ts";
import { launch, LOOPSCOPE } from "../tools/launch.ts";
import { median, medianOf, report } from "../tools/results.ts";
import { msUntilPast, SESSION_ROW } from "./window-launch.ts";

const GROUPINGS = ["Session", "Project", "Model", "Month", "Source", "Week", "Day"];

/** The range and the groupings are timed over all of the corpus, which is the most that they can cover. */
export async function measureUsageView(dir: string, home: string) {
  // The corpus lies in the past, and an empty range would draw no chart to change from.
  const today = scratchDir();
  const livePath = writeAgent(today, "today", billedLoop("today", 1));
  await using app = await launch(LOOPSCOPE, ["--dir", dir, "--dir", today], home, [SESSION_ROW, ""]);
  await msUntilPast(app, "reading", "indexing");
  await sleep(1500);
  const page = await app.page();
  const choose = async (group: string, option: string, selector: string, text: string) => {
    const button = page.getByRole("radiogroup", { name: group }).getByText(option, { exact: true });
    await button.hover();
    await sleep(300);
    return timeGesture(page, () => button.click(), selector, text);
  };
  const totalsWithBars = (period: string) => `.usage:has([aria-label="Usage by ${period}"]) .usage-totals`;

  const open = () => page.keyboard.press("Control+3");
  report("Open Usage for the first time", await timeGesture(page, open, ".usage-column", ""), "ms");
  const timeRanges = () =>
    medianOf(7, async () => {
      await choose("Range", "7 days", totalsWithBars("day"), "1 call");
      return choose("Range", "All", totalsWithBars("week"), " calls");
    });
  report("Usage: another range, to its table and chart", await timeRanges(), "ms", 50);
  const times: number[] = [];
  for (const name of GROUPINGS)
    times.push(await choose("Group by", name, ".usage-rows thead th:first-child", name));
  report("Usage: another grouping", median(times), "ms", 50);
  report("Usage: the slowest grouping", Math.max(...times), "ms", 50);

  let count = 0;
  using _agent = setInterval(() => appendPrompt(livePath, `Live ${count++}`), 250);
  report("Usage: another range, while an agent writes", await timeRanges(), "ms", 50);
}
