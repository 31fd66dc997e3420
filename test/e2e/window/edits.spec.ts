import { once } from "node:events";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { GOLDEN, jsonLines, scratchCopy, scratchDir } from "../../support/scratch.ts";
import { expect, test } from "../harness/app.ts";
import { exchange, goldenFolder, writeCrabtalk } from "./logs.ts";
import { button, heading, openSession, row, sessionRows } from "./parts.ts";

test("Tab saves the suggested title and moves on until no session is untitled", async ({ launch }) => {
  const dir = scratchDir();
  writeCrabtalk(dir, 1, "", exchange("Fix the login form", "Done"));
  writeCrabtalk(dir, 2, "Has a title", exchange("Hello", "Hi"));
  writeCrabtalk(dir, 3, "", exchange("Speed up the build", "Done"));
  const { page } = await launch(["--dir", dir]);
  await expect(sessionRows(page)).toHaveCount(3);
  await openSession(page, "Fix the login form");
  const field = page.getByRole("textbox", { name: "Session title" });

  await page.keyboard.press("F2");
  await expect(field).toHaveValue(/login form/);
  await page.keyboard.press("Tab");
  await expect(field).toHaveValue(/the build/);
  await page.keyboard.type("Faster builds");
  await page.keyboard.press("Tab");
  await expect(page.getByText("No untitled session is left.")).toBeVisible();
  await expect(row(page, /^Fix the login form/)).toBeVisible();
  await expect(row(page, /^Faster builds/)).toBeVisible();
  await expect(page.getByRole("tree")).toBeFocused();
});

test("Escape, and leaving a suggestion untouched, write nothing", async ({ launch }) => {
  const dir = scratchDir();
  const path = writeCrabtalk(dir, 1, "", exchange("Fix the login form", "Done"));
  const original = readFileSync(path, "utf8");
  const { page, app } = await launch(["--dir", dir]);
  await openSession(page, "Fix the login form");
  const field = page.getByRole("textbox", { name: "Session title" });

  await page.keyboard.press("F2");
  await field.fill("Never mind");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("tree")).toBeFocused();
  await page.keyboard.press("F2");
  await expect(field).toHaveValue(/login form/);
  await page.getByRole("textbox", { name: "Filter sessions" }).click();
  await expect(field).toBeHidden();
  await expect(button(page, "Undo rename")).toBeHidden();
  await app.close();
  expect(readdirSync(dir)).toEqual(["crab_user_1.jsonl"]);
  expect(readFileSync(path, "utf8")).toBe(original);
});

test("a typed title is saved when another session is clicked, or a key leads away", async ({ launch }) => {
  const { page } = await launch(["--dir", goldenFolder()]);
  await openSession(page, "Move to Vitest");
  await page.keyboard.press("F2");
  await page.keyboard.type("Leave Jest");
  await row(page, /^Deploy window/).click();
  await expect(row(page, /^Leave Jest/)).toBeVisible();
  await expect(heading(page)).toHaveText("Deploy window");

  await page.keyboard.press("F2");
  await page.keyboard.type("Ship on Tuesdays");
  await page.keyboard.press("ControlOrMeta+3");
  await expect(heading(page)).toHaveText("Usage");
  await expect(row(page, /^Ship on Tuesdays/)).toBeVisible();
});

test("the pencil and a double click rename, and a title never passes for a button", async ({ launch }) => {
  const dir = scratchDir();
  writeCrabtalk(dir, 1, "Compact me", exchange("Hello", "Hi"));
  const { page } = await launch(["--dir", dir]);
  await openSession(page, "Compact me");
  await expect(page.getByRole("button", { name: "Compact" })).toHaveCount(1);
  await button(page, "Rename").click();
  await page.keyboard.type("Second\n");
  await expect(heading(page)).toHaveText("Second");
  await expect(page.getByRole("log")).toBeFocused();
  await heading(page).dblclick();
  await page.keyboard.type("Third\n");
  await expect(heading(page)).toHaveText("Third");
});

test("a rename ends when its file goes, and does not come back with it", async ({ launch }) => {
  const dir = scratchDir();
  const write = () => writeCrabtalk(dir, 1, "Fleeting", exchange("Hello", "Hi"));
  const path = write();
  const { page } = await launch(["--dir", dir]);
  await openSession(page, "Fleeting");
  await page.keyboard.press("F2");
  await page.keyboard.type("Half a ti");
  rmSync(path);
  await expect(page.getByText("This session is no longer here")).toBeVisible();
  write();
  await expect(page.getByRole("log")).toContainText("Hello");
  await expect(page.getByRole("textbox", { name: "Session title" })).toBeHidden();
  await expect(heading(page)).toHaveText("Fleeting");
});

test("a title shows as pending while crabtalk's daemon runs, and is written after", async ({ launch }) => {
  const home = scratchDir();
  const dir = join(home, ".crabtalk/sessions");
  for (const folder of [dir, join(home, ".crabtalk/run")]) mkdirSync(folder, { recursive: true });
  writeCrabtalk(dir, 1, "Busy", exchange("Hello", "Hi"));
  const daemon = createServer((socket) => socket.destroy()).unref();
  await once(daemon.listen(join(home, ".crabtalk/run/crabtalk.sock")), "listening");
  const { page } = await launch([], { home });
  await openSession(page, "Busy");
  await page.keyboard.press("F2");
  await page.keyboard.type("Later\n");
  await expect(row(page, /^Later Title pending/)).toBeVisible();
  await expect(button(page, "Compact")).toBeDisabled();
  expect(readdirSync(dir)).toEqual(["crab_user_1.jsonl"]);

  daemon.close();
  await expect(row(page, /Title pending/)).toBeHidden();
  expect(readdirSync(dir)).toEqual(["crab_user_1_later.jsonl"]);
  await expect(button(page, "Compact")).toBeEnabled();
});

test("a rename from the context menu is undone from its message", async ({ launch }) => {
  const dir = goldenFolder();
  const path = join(dir, "crabtalk/crab_user_7_move-to-vitest.jsonl");
  const original = readFileSync(path, "utf8");
  const { page } = await launch(["--dir", dir]);
  await row(page, /^Move to Vitest/).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.keyboard.type("Leave Jest");
  await page.keyboard.press("Enter");
  await expect(heading(page)).toHaveText("Leave Jest");
  await button(page, "Undo").click();
  await expect(heading(page)).toHaveText("Move to Vitest");
  await expect.poll(() => readdirSync(join(dir, "crabtalk"))).toContain("crab_user_7_move-to-vitest.jsonl");
  expect(readFileSync(path, "utf8")).toBe(original);
});

test("a draft that the session outgrew is refreshed, and what was typed is kept", async ({ launch }) => {
  const dir = scratchDir();
  const path = writeCrabtalk(dir, 1, "Growing", exchange("Fix the login form", "Done"));
  const { page } = await launch(["--dir", dir]);
  await openSession(page, "Growing");
  await page.keyboard.press("ControlOrMeta+Shift+M");
  const dialog = page.getByRole("dialog");
  const summary = dialog.getByRole("textbox", { name: "Summary" });
  await expect(dialog.getByRole("group", { name: "Context size" })).toContainText(
    /Before.*tokens.*After.*tokens.*the messages alone/,
  );
  await summary.fill("My own words");

  appendFileSync(path, jsonLines(...exchange("Now add a logout button", "Added")));
  await dialog.getByRole("button", { name: "Compact" }).click();
  await expect(dialog.getByRole("alert")).toContainText("The session grew");
  await expect(summary).toHaveValue("My own words");
  expect(readFileSync(path, "utf8")).not.toContain('"compact"');
  await dialog.getByRole("button", { name: "Use the new draft" }).click();
  await expect(summary).toHaveValue(/logout button/);
});

test("where compacting is not safe, the button is disabled and tells why", async ({ launch }) => {
  const { page } = await launch(["--dir", scratchCopy(join(GOLDEN, "crabtalk/v0.0.21"))]);
  await sessionRows(page).first().click();
  await expect(button(page, "Compact")).toBeDisabled();
  await expect(button(page, "Compact")).toHaveAttribute("title", /only the daemon can write/);
  await page.keyboard.press("ControlOrMeta+Shift+M");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/only the daemon can write/);
  await expect(page.getByRole("dialog").getByRole("button", { name: "Compact" })).toBeDisabled();
});

test("the summariser from Settings writes the draft", async ({ launch }) => {
  const { page } = await launch(["--dir", goldenFolder()]);
  await openSession(page, "Move to Vitest");
  await button(page, "Settings").click();
  await page.getByRole("textbox", { name: "Summariser command" }).fill(`node -p "'Summed' + ' up'"`);
  await page.keyboard.press("Escape");
  await button(page, "Compact").click();
  await button(page, "Draft with my summariser").click();
  await expect(page.getByRole("textbox", { name: "Summary" })).toHaveValue("Summed up");
});

test("exporting one loop masks its secrets and says how many", async ({ launch }) => {
  const dir = scratchDir();
  const token = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_");
  writeCrabtalk(dir, 1, "Tokens", [...exchange("First loop", "Fine"), ...exchange(`Use ${token}`, "Used")]);
  const target = join(scratchDir(), "loop.md");
  const { page, app } = await launch(["--dir", dir]);
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, target);
  await openSession(page, "Tokens");
  await row(page, /^Loop 2/).click();
  await page.keyboard.press("ControlOrMeta+E");
  await page.getByRole("radio", { name: "Loop 2" }).check();
  await button(page, "Export").click();
  await expect(page.getByText(/\d secrets? masked/)).toBeVisible();
  const exported = readFileSync(target, "utf8");
  expect(exported).toContain("Used");
  expect(exported).not.toMatch(new RegExp(`${token}|Fine`));
});
