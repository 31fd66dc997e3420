import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDir } from "../../support/scratch.ts";
import { contentsOf } from "../../support/editing.ts";
import { expect, test } from "../harness/app.ts";
import { exchange, writeCrabtalk } from "./logs.ts";
import { button, heading, openSession, row } from "./parts.ts";

async function openRetitling(page) {
  await page.getByRole("treeitem", { level: 1 }).first().click({ button: "right" });
  await page.getByRole("menuitem", { name: "Title Untitled Sessions…" }).click();
}

test("untitled rows show a suggestion, a group is titled in one go, and one Undo takes it back", async ({
  launch,
}) => {
  const dir = scratchDir();
  writeCrabtalk(dir, 1, "", exchange("Hi! Could you fix the login form? It hangs.", "Done"));
  writeCrabtalk(dir, 2, "Has a title", exchange("Hello", "Hi"));
  writeCrabtalk(dir, 3, "", exchange("please speed up the build", "Done"));
  writeCrabtalk(dir, 4, "", exchange("can you drop the old tables", "Done"));
  const original = contentsOf(dir);
  const { page } = await launch(["--dir", dir]);
  await expect(row(page, /^Speed up the build/)).toBeVisible();
  await openSession(page, "Fix the login form");
  await expect(heading(page)).toHaveText("Fix the login form");
  const mark = page.getByText("suggested", { exact: true });
  await expect(mark).toBeVisible();

  await test.step("the suggestion names the session in the window's title and in search too", async () => {
    await expect(page).toHaveTitle("Fix the login form · Loopscope");
    await page.keyboard.press("ControlOrMeta+K");
    await page.getByRole("combobox").fill("hangs");
    await expect(page.getByRole("option").first()).toContainText(/^Fix the login form/);
    await page.keyboard.press("Escape");
  });

  await openRetitling(page);
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveCount(3);
  await page.getByRole("textbox", { name: /speed up/ }).fill("Faster builds");
  await page.keyboard.press("Escape");
  await openRetitling(page);
  await page.getByRole("checkbox", { name: /old tables/ }).uncheck();
  expect(contentsOf(dir)).toEqual(original);
  await button(page, "Save 2 titles").click();
  await expect(page.getByText("Titled 2 sessions")).toBeVisible();
  await expect(mark).toBeHidden();
  expect(Object.keys(contentsOf(dir))).toEqual([
    "crab_user_1_fix-the-login-form.jsonl",
    expect.stringMatching(/^crab_user_2/),
    "crab_user_3_faster-builds.jsonl",
    "crab_user_4.jsonl",
  ]);

  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(page.getByText("Took back 2 titles")).toBeVisible();
  expect(contentsOf(dir)).toEqual(original);
  await expect(mark).toBeVisible();
});

test("the summariser fills the preview, and stopping it or Escape keeps what it has written", async ({
  launch,
}) => {
  const dir = scratchDir();
  writeCrabtalk(dir, 1, "", exchange("Fix the login form", "Done"));
  writeCrabtalk(dir, 2, "", exchange("Speed up the build", "Done"));
  const program = join(scratchDir(), "summariser.cjs");
  // It answers once, and then never again.
  writeFileSync(
    program,
    `try { require("fs").mkdirSync(__filename + ".ran"); console.log("A better title"); } catch { setTimeout(() => {}, 60_000); }`,
  );
  const { page } = await launch(["--dir", dir]);
  await page.keyboard.press("ControlOrMeta+,");
  await page.getByRole("textbox", { name: /summariser/i }).fill(`"${process.execPath}" "${program}"`);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Escape");
  await openRetitling(page);
  await button(page, "Title with my summariser").click();
  await button(page, "Stop summarising (2 of 2)").click();
  await expect(button(page, "Title with my summariser")).toBeVisible();
  await page.keyboard.press("Escape");
  await openRetitling(page);

  await expect(button(page, "Save 2 titles")).toBeEnabled();
  const fields = page.getByRole("dialog").getByRole("textbox");
  await expect(fields.first()).toHaveValue("A better title");
  await expect(fields.last()).toHaveValue(/login form|the build/);
  await expect(page.getByRole("dialog").getByRole("alert")).toBeHidden();
});
