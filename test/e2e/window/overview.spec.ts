import { join } from "node:path";
import { answer, apiError, call, log, result, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { expect, test } from "../harness/app.ts";
import { writeLiveClaude } from "./logs.ts";
import { button, chip, row, sessionRows } from "./parts.ts";

function writeToday(dir, sessionId, ...lines) {
  const timestamp = new Date().toISOString();
  writeLog(
    join(dir, `${sessionId}.jsonl`),
    ...log(...lines).map((line) => ({ ...line, sessionId, timestamp })),
  );
}

const RATE_LIMIT = apiError("API Error: 429 Rate limit reached", { error: "rate_limit" });
const OVERLOADED = apiError("API Error: 500 Internal server error");

test("a picked day takes in later sessions and a failed sub-agent, also after a reload", async ({
  launch,
}) => {
  const dir = scratchDir();
  writeToday(dir, "first", user("First job"), answer("Done."));
  const { page } = await launch(["--dir", dir]);
  // All its lines have one time, so the log does not tell how long it took.
  await page.getByRole("button", { name: /: 1 session, 1 completed$/ }).click();
  await expect(page.locator(".chart-totals")).toContainText("– active");
  const inside = { isSidechain: true };
  const subAgent = [
    user("Look around", { ...inside, parentUuid: null, uuid: "s1" }),
    { ...OVERLOADED, ...inside, parentUuid: "s1" },
  ];
  writeToday(
    dir,
    "second",
    user("Second job"),
    call("t", "Task", { prompt: "Look around" }),
    subAgent,
    result("t"),
    answer("Done."),
  );
  await expect(sessionRows(page)).toHaveCount(2);
  await expect(page.locator(".chart-totals")).toContainText(/3 loops.*2 completed.*1 failed/);
  await page.reload();
  await chip(page, "Failed 1").click();
  await expect(sessionRows(page)).toHaveText([/^Look around/]);
});

test("the overview's time grows while a loop runs, and its scale is marked", async ({ launch }) => {
  const home = scratchDir();
  writeLiveClaude(home, "Deploy the shop", { status: "busy" });
  const { page } = await launch([], { home });
  const active = page.locator(".chart-totals b").first();
  await expect(active).toHaveText(/\d s/);
  await expect(active).not.toHaveText(await active.innerText());
  await expect(page.locator(".chart-scales [data-mark='30 s']")).toBeVisible();
  await expect(row(page, /^Deploy the shop now Running .* s active/)).toBeVisible();
});

test("loops are reached by their cause, and chips and groups are named in words", async ({ launch }) => {
  const dir = scratchDir();
  writeToday(
    dir,
    "both",
    user("Limited"),
    RATE_LIMIT,
    user("Broken"),
    OVERLOADED,
    user("Again"),
    answer("Done."),
  );
  writeToday(dir, "other", user("Other"), OVERLOADED);
  const { page } = await launch(["--dir", dir]);
  expect((await chip(page, "Failed 2").boundingBox()).width).toBeGreaterThan(60);
  await chip(page, "Failed 2").click();
  await chip(page, "Cause").click();
  await page.getByRole("menuitemcheckbox", { name: "Rate limit (1)" }).click();
  await expect(sessionRows(page)).toHaveText([/^Limited/]);
  await sessionRows(page).click();
  await expect(row(page, /^Loop /)).toHaveText([/Limited/]);
  await chip(page, "Rate limit 1").click();
  await expect(sessionRows(page)).toHaveCount(2);

  await button(page, "Sort, group and sources").click();
  await expect(page.getByRole("group", { name: "Show only" }).getByRole("menuitemcheckbox")).toHaveText([
    "Claude Code",
  ]);
  await page.getByRole("menuitemcheckbox", { name: "Agent" }).click();
  await expect(row(page, "Claude Code 2")).toBeVisible();
});
