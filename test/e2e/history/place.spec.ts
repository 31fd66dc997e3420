import { dirname, join } from "node:path";
import { answer, call, log, result, user } from "../../support/logs/claude-code.ts";
import { scratchLog } from "../../support/logs/write-log.ts";
import { writeLog } from "../../support/scratch.ts";
import { expect, test } from "../harness/app.ts";
import { shrinkToSmallest } from "../window/parts.ts";
import { openFolder } from "./open-log.ts";

const numbered = (name, count) => Array.from({ length: count }, (_, n) => `${name} ${n}.`).join("\n");
const WRAPPING = numbered("wraps", 170).replaceAll(".", ` ${"word ".repeat(17)}`);
const WIDE_FILE = `     1→const wide = "${"x".repeat(900)}";`;
const OUTPUTS = { 10: numbered("long", 200), 20: numbered("huge", 30_000), 58: WRAPPING };
const loop = (n) => [
  user(`task ${n}`),
  call(`c${n}`, "Bash", { command: `job-${n}-here` }),
  result(`c${n}`, OUTPUTS[n] ?? "done"),
  ...(n === 20 ? [call("r", "Read", { file_path: "/code/app/wide.ts" }), result("r", WIDE_FILE)] : []),
  call(`l${n}`, "Lookup", { query: { private_name: { leaf: `leaf ${n}` } } }),
  result(`l${n}`),
  answer(`answer ${n}`),
];

/** The lines that are seen at three heights of an element, and where they lie, once nothing moves. */
const seenIn = (locator) =>
  locator.evaluate(async (element) => {
    const look = () =>
      [0.2, 0.5, 0.8].map((share) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const range = document.caretRangeFromPoint(x + width / 4, y + height * share);
        const text = range.startContainer.textContent;
        const line = text.slice(text.lastIndexOf("\n", range.startOffset - 1) + 1).split("\n")[0];
        return `${line} at ${Math.round(range.getBoundingClientRect().top - y)}`;
      });
    for (;;) {
      const before = element.innerHTML + look().join();
      for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
      const isLoading = element.querySelector(".history-placeholder, .markdown-plain");
      if (!isLoading && before === element.innerHTML + look().join()) return look();
    }
  });

test("the reader's place outlasts folding, scrolling away, another session and a reload", async ({
  launch,
}) => {
  const dir = dirname(scratchLog(log(Array.from({ length: 60 }, (_, n) => loop(n)).flat())));
  const other = log(
    user("elsewhere", { uuid: "o1" }),
    answer("another session", { uuid: "o2", parentUuid: "o1" }),
  );
  const { app, page, history, inspector, step } = await openFolder(launch, dir);
  // Only now, since the shorter log would be listed and opened first.
  writeLog(join(dir, "other.jsonl"), ...other.map((line) => ({ ...line, sessionId: "other" })));
  await expect(history.getByText("answer 59")).toBeInViewport();
  const goToLoop = async (number) => {
    await history.focus();
    await page.keyboard.press("Home");
    for (let n = 1; n <= number; n++) {
      await expect(history.locator("[data-cursor]")).toContainText(`Loop ${n}`);
      await page.keyboard.press("l");
    }
    await expect(history.getByText(`task ${number}`)).toBeInViewport();
  };
  const scrollBy = (locator, px) => locator.evaluate((element, by) => element.scrollBy(0, by), px);
  await page.getByRole("button", { name: "Unfold all loops" }).click();

  await test.step("Show less at the foot of an output keeps that output in view", async () => {
    await goToLoop(10);
    await step(/job-10-here/).click();
    await step("Show all").click();
    await expect(history).toContainText("long 199.");
    await step("Show less").click();
    await expect.soft(step("Show all")).toBeInViewport();
  });

  await goToLoop(20);
  await step(/leaf 20/).click();
  await history.getByText("private_name: 1 field").click();
  await step(/wide\.ts/).click();
  const file = history.getByRole("group", { name: "File content" });
  await file.evaluate((element) => element.scrollBy(3000, 0));
  await step(/job-20-here/).click();
  await step("Show all").click();
  const box = history.getByRole("group", { name: "Long text" });
  await scrollBy(box, 123_456);
  await scrollBy(history, 150);
  await expect(box).not.toContainText("huge 0.");
  const [inBox, inHistory] = [await seenIn(box), await seenIn(history)];
  const expectAsLeft = async () => {
    await expect.soft(box).toBeInViewport();
    await expect.poll(() => seenIn(history)).toEqual(inHistory);
    await expect(history.getByText("leaf: leaf 20")).toBeAttached();
    await expect(file).toHaveJSProperty("scrollLeft", 3000);
  };

  await test.step("scrolling away and back", async () => {
    const top = await history.evaluate((element) => element.scrollTop);
    await scrollBy(history, 2500);
    await expect(box).toBeHidden();
    await seenIn(history);
    await history.evaluate((element, to) => element.scrollTo(0, to), top);
    await box.scrollIntoViewIfNeeded();
    await expect.poll(() => seenIn(box)).toEqual(inBox);
    inHistory.splice(0, 3, ...(await seenIn(history)));
  });

  await test.step("another session and Back", async () => {
    await page.keyboard.press("ControlOrMeta+K");
    await page.getByRole("combobox").fill("another");
    await page.getByRole("option", { name: /another session/ }).click();
    await expect(history).toContainText("another session");
    await page.keyboard.press("Alt+ArrowLeft");
    await expectAsLeft();
  });

  await test.step("the Changes view and back", async () => {
    await page.keyboard.press("g");
    await expect(box).toBeHidden();
    await page.keyboard.press("g");
    await expectAsLeft();
  });

  await test.step("a reload", async () => {
    await page.reload();
    await expectAsLeft();
    const stored = await page.evaluate(() => localStorage.getItem("history-places"));
    expect(stored).toContain("claude-code:");
    expect(stored).not.toMatch(/task|huge|private_name|leaf/);
  });

  await test.step("a jump within the session and Back", async () => {
    await page.getByRole("toolbar", { name: "Steps" }).getByRole("button").last().click();
    await expect(history.getByText("answer 20")).toBeInViewport();
    await page.keyboard.press("Alt+ArrowLeft");
    await expectAsLeft();
  });

  await test.step("End takes the inspector along to the last loop", async () => {
    await history.press("End");
    await expect(inspector).toContainText("Loop 60");
  });

  await test.step("another width, at which a tall output wraps differently", async () => {
    await step(/job-58-here/).click();
    await step("Show all").click();
    await seenIn(history);
    await scrollBy(history, 4500);
    const topLine = async () => Number(/wraps (\d+)/.exec((await seenIn(history))[0])?.[1]);
    const read = await topLine();
    expect(read).toBeGreaterThan(100);
    const expectSameLines = () => expect.poll(async () => Math.abs((await topLine()) - read)).toBeLessThan(8);
    await page.keyboard.press("ControlOrMeta+I");
    await expect(inspector).toBeHidden();
    await expectSameLines();
    await page.keyboard.press("ControlOrMeta+I");
    await shrinkToSmallest(app, page);
    await expectSameLines();
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1360, 860));
    await expect(inspector).toBeVisible();
    await expectSameLines();
  });
});
