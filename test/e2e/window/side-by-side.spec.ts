import { appendFileSync } from "node:fs";
import { answer, call, log, result, user } from "../../support/logs/claude-code.ts";
import { scratchLog } from "../../support/logs/write-log.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";
import { expectAccessible } from "../harness/axe.ts";
import { expect, test } from "../harness/app.ts";
import { button, row, shrinkToSmallest } from "./parts.ts";

/** A running session whose second loop has 60 of its 80 steps, and the function that writes the rest. */
function liveSession(dir, name) {
  const step = (n) => [call(`c${n}`, "Bash", { command: `${name}-step-${n}-here` }), result(`c${n}`)];
  const steps = Array.from({ length: 80 }, (_, n) => step(n + 1)).flat();
  const lines = log(user(`${name} work`), step(0), answer("Begun."), user("Go on"), steps).map((line) => ({
    ...line,
    sessionId: name,
    cwd: "/code/shop/.worktrees/2",
    timestamp: new Date().toISOString(),
  }));
  const path = scratchLog(lines.slice(0, -40), `${name}.jsonl`, dir);
  return () => appendFileSync(path, jsonLines(...lines.slice(-40)));
}

async function openBoth(launch) {
  const dir = scratchDir();
  const growers = [liveSession(dir, "Alpha"), liveSession(dir, "Beta")];
  const { page, app } = await launch(["--dir", dir]);
  await row(page, /^Alpha work/).click();
  await row(page, /^Beta work/).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Open to the Side" }).click();
  const [left, right] = ["Left side", "Right side"].map((name) => page.getByRole("region", { name }));
  await expect(left.getByText("Alpha-step-60-here")).toBeInViewport();
  await expect(right.getByText("Beta-step-60-here")).toBeInViewport();
  return { page, app, left, right, grow: () => growers.forEach((grow) => grow()) };
}

test("each side follows, finds and folds by itself, and keys act on the one with the focus", async ({
  launch,
}) => {
  const { page, left, right, grow } = await openBoth(launch);
  await expect(left.locator(".pane-tab")).toHaveText("shop");
  await expectAccessible(page, "side by side");
  await page.keyboard.press("ControlOrMeta+F");
  await right.getByRole("textbox", { name: "Find in session" }).fill("step-7-here");
  await expect(right.getByText("Beta-step-7-here").first()).toBeInViewport();
  await expect(left.getByRole("search")).toHaveCount(0);
  grow();
  await expect(left.getByText("Alpha-step-80-here")).toBeInViewport();
  await expect(right.getByText("Beta-step-7-here").first()).toBeInViewport();

  await left.getByRole("button", { name: "Find in session" }).click();
  await left.getByRole("textbox", { name: "Find in session" }).fill("step-9-here");
  const marked = () =>
    page.evaluate("[...new Set([...CSS.highlights.get('history-current-match')].map(String))].sort()");
  await expect.poll(marked).toEqual(["step-7-here", "step-9-here"]);
  await page.keyboard.press("Escape");
  await expect.poll(marked).toEqual(["step-7-here"]);
  await expect(page).toHaveTitle(/^Alpha work/);

  await page.keyboard.press("Shift+F");
  await expect(left.getByText("Alpha-step-9-here")).toHaveCount(0);
  await expect(right.getByText("Beta-step-7-here").first()).toBeInViewport();
  await page.keyboard.press("o");
  await page.keyboard.press("s");
  await expect(right.getByRole("button", { name: "Star" })).toHaveAttribute("aria-pressed", "true");
  await expect(left.getByRole("button", { name: "Star" })).toHaveAttribute("aria-pressed", "false");

  await button(page, "Close the left side").click();
  await expect(page.getByRole("log")).toHaveCount(1);
  await expect(page.getByRole("log").getByText("Beta-step-7-here").first()).toBeInViewport();
  await expect(page.getByRole("log")).toBeFocused();
});

test("two sides survive a reload and fit the smallest window, and the side panes come back", async ({
  launch,
}) => {
  const { page, app, left, right } = await openBoth(launch);
  await shrinkToSmallest(app, page);
  await page.reload();
  await expect(left.getByText("Alpha-step-60-here")).toBeInViewport();
  await expect(right.getByText("Beta-step-60-here")).toBeInViewport();
  for (const side of [left, right]) {
    expect((await side.boundingBox()).width).toBeGreaterThan(350);
    for (const name of ["More actions", "Find in session"])
      await expect(side.getByRole("button", { name })).toBeInViewport({ ratio: 0.99 });
  }
  await page.keyboard.press("Shift+W");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Alpha work");
  await expect(page.getByRole("tree")).toBeVisible();
  await expect(page.getByRole("log")).toBeFocused();
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 600));
  await expect(page.getByRole("complementary", { name: "Inspector" })).toBeVisible();
});

test("a session that is on both sides is renamed on the one with the focus", async ({ launch }) => {
  const { page, left, right } = await openBoth(launch);
  await page.keyboard.press("ControlOrMeta+\\");
  await expect(left.getByText("Beta-step-60-here")).toBeInViewport();
  await page.keyboard.press("F2");
  await expect(left.getByRole("textbox", { name: "Session title" })).toBeFocused();
  await left.getByRole("textbox", { name: "Session title" }).fill("Renamed");
  await page.keyboard.press("Enter");
  await expect(right.getByRole("heading", { level: 1 })).toHaveText("Renamed");
});
