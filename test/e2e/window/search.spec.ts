import { appendFileSync, rmSync } from "node:fs";
import { jsonLines, scratchDir } from "../../support/scratch.ts";
import { expect, test } from "../harness/app.ts";
import { exchange, goldenFolder, writeCrabtalk } from "./logs.ts";
import { clipboardOf, heading, row, runFromPalette, selectedRow } from "./parts.ts";

test("part of an identifier is found as it is typed, and opens deep in its session", async ({ launch }) => {
  const dir = scratchDir();
  const reply = (n: number) => (n === 1200 ? "It is in tryParseConfigFile()." : "Done");
  writeCrabtalk(
    dir,
    1,
    "Long",
    Array.from({ length: 3000 }, (_, n) => exchange(`Step ${n}`, reply(n))).flat(),
  );
  const { page } = await launch(["--dir", dir]);
  await expect(row(page, /^Long/)).toBeVisible();
  await page.keyboard.press("ControlOrMeta+K");
  await page.keyboard.type("parseconfig");
  await expect(page.getByRole("option").locator("mark")).toHaveText(["ParseConfig"]);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log").getByText("ParseConfig")).toBeInViewport();
  await expect(selectedRow(page)).toHaveAccessibleName(/^Loop 1201 /);
});

test("a hit in a reply shows no marks of headings or bold text, but those of code", async ({ launch }) => {
  const dir = scratchDir();
  writeCrabtalk(dir, 1, "Review", exchange("Check it", "## Result\n\n**The verdict:** keep `**/*.go` # all"));
  const { page } = await launch(["--dir", dir]);
  await page.keyboard.press("ControlOrMeta+K");
  await page.keyboard.type("verdict");
  await expect(page.locator(".hit-snippet")).toHaveText(["Result The verdict: keep `**/*.go` # all"]);
  await expect(page.getByRole("option").locator("mark")).toHaveText(["verdict"]);
});

test("Enter pressed ahead of the results opens a hit for the whole text", async ({ launch }) => {
  const { page } = await launch(["--dir", goldenFolder()]);
  await expect(row(page, /^Deploy window/)).toBeVisible();
  await page.keyboard.press("ControlOrMeta+K");
  await page.keyboard.type("pg_isready\n");
  await expect(heading(page)).toHaveText("Waiting for Postgres");
});

test("open results follow the sessions as they grow and go", async ({ launch }) => {
  const dir = scratchDir();
  const first = writeCrabtalk(dir, 1, "First", exchange("Feed the walrus", "Fed"));
  const second = writeCrabtalk(dir, 2, "Second", exchange("Hello", "Hi"));
  const { page } = await launch(["--dir", dir]);
  await expect(row(page, /^Second/)).toBeVisible();
  await page.keyboard.press("ControlOrMeta+K");
  await page.keyboard.type("walrus");
  await expect(page.getByRole("option")).toHaveText([/Feed the walrus/]);
  appendFileSync(second, jsonLines(...exchange("Wash the walrus", "Washed")));
  await expect(page.getByRole("option")).toHaveCount(2);
  rmSync(first);
  await expect(page.getByRole("option")).toHaveText([/Wash the walrus/]);
});

test("the keyboard is in the history after a hit opens, and stays there on going back", async ({
  launch,
}) => {
  const { page } = await launch(["--dir", goldenFolder()]);
  await row(page, /^Deploy window/).click();
  await page.keyboard.press("ControlOrMeta+K");
  await page.keyboard.type("pg_isready\n");
  await expect(heading(page)).toHaveText("Waiting for Postgres");
  await expect(page.locator("[role=log]:focus-within")).toContainText("pg_isready");
  await page.keyboard.press(process.platform === "darwin" ? "Meta+[" : "Alt+ArrowLeft");
  await expect(heading(page)).toHaveText("Deploy window");
  await expect(page.getByRole("log")).toBeFocused();
});

test("Tab completes a filter, which then narrows the results", async ({ launch }) => {
  const { page } = await launch(["--dir", goldenFolder()]);
  await expect(row(page, /^Deploy window/)).toBeVisible();
  await page.keyboard.press("ControlOrMeta+K");
  await page.keyboard.type("commit");
  await expect(page.getByRole("option", { name: /How do I list files/ })).toBeVisible();
  for (const part of [" stat", "fa"]) {
    await page.keyboard.type(part);
    await page.keyboard.press("Tab");
  }
  await expect(page.getByRole("combobox")).toHaveValue("commit status:failed ");
  await expect(page.getByRole("option")).toHaveText([/Write a commit message/]);
  await page.getByRole("combobox").fill('((["unheard');
  await expect(page.getByText("Nothing matches")).toBeVisible();
});

test("words that find too much give more results from the last one on, or with Tab a phrase", async ({
  launch,
}) => {
  const dir = scratchDir();
  const apart = Array.from({ length: 40 }, () => exchange("Trace each condition", "Done"));
  writeCrabtalk(dir, 1, "Checks", [...apart.flat(), ...exchange("Is it a race condition?", "Yes")]);
  const { page } = await launch(["--dir", dir]);
  await expect(row(page, /^Checks/)).toBeVisible();
  await page.keyboard.press("ControlOrMeta+K");
  await page.keyboard.type("condition");
  await page.getByRole("option", { name: "Show more results" }).click();
  await expect(page.getByRole("status").getByText("41 results")).toBeVisible();
  await expect(page.getByRole("option").nth(29)).toHaveAttribute("aria-selected", "true");
  await page.getByRole("combobox").fill("race condition");
  await expect(page.getByText("As a phrase")).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("option")).toHaveText([/Is it a race condition/]);
});

test("the command palette offers what can be done now, and does it", async ({ launch }) => {
  const { page, app } = await launch(["--dir", goldenFolder()]);
  await expect(row(page, /^Move to Vitest/)).toBeVisible();
  await runFromPalette(page, "file path");
  await expect(page.getByText("No command matches")).toBeVisible();
  await page.keyboard.press("Escape");

  await row(page, /^Move to Vitest/).click();
  await runFromPalette(page, "file path");
  await expect(page.getByText("Copied the file path")).toBeVisible();
  await expect.poll(clipboardOf(app)).toMatch(/move-to-vitest\.jsonl$/);
});
