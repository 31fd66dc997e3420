import { join } from "node:path";
import { BUSY, writeAgent } from "../../support/logs/agents.ts";
import { answer, call, log, result, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { expect, test } from "../harness/app.ts";
import { expectAccessible } from "../harness/axe.ts";
import { holdCalls } from "../harness/bridge.ts";
import { visibleMatch } from "../harness/visible-match.ts";
import { button, clipboardOf } from "./parts.ts";

const edit = (id, name) => [
  call(id, "Edit", { file_path: `/code/shop/${name}`, old_string: "old", new_string: `new ${id}` }),
  result(id),
];

test("a recent file leads to its edit, and a long session's changes are drawn as they come into view", async ({
  launch,
}) => {
  const home = scratchDir();
  const many = Array.from({ length: 2000 }, (_, at) => edit(`e${at}`, `src/f${at % 50}.ts`)).flat();
  const commit = [call("c", "Bash", { command: "git commit -m Round" }), result("c", "[main 1234abc] Round")];
  const lines = [
    user("Rename it all"),
    ...many,
    answer("Done."),
    user("Fix rounding"),
    ...edit("a", "cart.ts"),
    call("s", "Bash", { command: "echo 2 > version.txt" }),
    result("s"),
    ...commit,
  ];
  writeAgent(home, "one", lines, { live: BUSY });
  writeAgent(home, "two", [user("Add VAT"), ...edit("b", "cart.ts")], { live: BUSY });
  const { app, page } = await launch([], { home });

  const warning = page.locator(".recent-file-clash");
  await expect(warning).toContainText("2 live agents are editing this file");
  await warning.getByRole("button", { name: "Rename it all" }).click();
  await expect(page.getByRole("log")).toContainText("new a");
  await expect(button(page, "52 files changed")).toBeVisible();
  const helper = [user("Help"), ...edit("h", "helper.ts")].map((line) => ({
    ...line,
    isSidechain: true,
    sessionId: "one",
  }));
  writeLog(join(home, ".claude/projects/-code-shop/one/subagents/agent-h.jsonl"), ...log(...helper));
  await button(page, "53 files changed").click();
  await expect(button(page, "53 files")).toBeVisible();
  const list = page.getByRole("region", { name: "Changes" });
  await expect(list).toContainText(/src\/f0\.ts.*Rename it all.*\+new e0/s);
  expect(await list.locator(".change").count()).toBeLessThan(40);

  await test.step("a file stays named above its diffs, and Back finds the list as it was left", async () => {
    await list.getByRole("button", { name: /^src\/ ?f0\.ts/ }).click();
    await list.evaluate((element) => (element.scrollTop = 2000));
    const pinned = page.locator(".changes-pinned");
    await expect(pinned).toContainText("f1.ts");
    await expect(list.locator("[aria-busy=true]")).toHaveCount(0);
    const text = await list.locator(".change").nth(5).locator("[data-side=added]").innerText();
    const change = list.locator(".change").filter({ has: page.getByText(text.trim(), { exact: true }) });
    const box = await change.boundingBox();
    await change.getByRole("button", { name: "Loop 1" }).click();
    await expect(page.getByRole("log")).toContainText(text.trim());
    await button(page, "Back").click();
    await expect.poll(() => change.boundingBox()).toEqual(box);
    await pinned.getByRole("button").click();
    await expect(list.getByRole("button", { name: /f[01]\.ts/, expanded: false })).toHaveCount(2);
  });

  await page.getByRole("combobox", { name: "Changes of" }).selectOption("1");
  await expect(list).toContainText(/^cart\.ts.*Fix rounding.*\+new a.*1234abc/s);
  await expectAccessible(page, "changes");
  await page.keyboard.press("ControlOrMeta+Shift+H");
  await expect.poll(clipboardOf(app)).toMatch(/^# Handoff[^]*Fix rounding/);
  await list.getByRole("button", { name: "Loop 2" }).last().click();
  await expect(page.getByRole("log")).toContainText("[main 1234abc] Round");
});

test("the header asks only for a count, and the list holds still while the session changes more", async ({
  launch,
}) => {
  const home = scratchDir();
  const shell = (at) => [call(`s${at}`, "Bash", { command: `echo 1 > out${at}.txt` }), result(`s${at}`)];
  const lines = [
    user("Fix rounding"),
    ...edit("a", "cart.ts"),
    ...Array.from({ length: 30 }, (_, at) => shell(at)).flat(),
  ];
  writeAgent(home, "one", lines);
  const elsewhere = call("b", "Write", { file_path: "/home/old/shop/vat.ts", content: "vat" });
  writeAgent(home, "two", [user("Add VAT"), elsewhere, result("b")], { cwd: "/home/old/shop", secsAgo: 60 });
  const { app, page } = await launch([], { home });
  // As the tree names them.
  await expect(page.locator(".recent-files h3")).toHaveText(["code/shop", "old/shop"]);
  const whole = await holdCalls(app, "sessionChanges");
  await page
    .getByRole("treeitem", { name: /Fix rounding/ })
    .first()
    .click();
  await expect(button(page, "31 files changed")).toBeVisible();
  expect(await whole.count()).toBe(0);
  await whole.release();
  await button(page, "31 files changed").click();
  const list = page.getByRole("region", { name: "Changes" });
  await expect(list).toContainText(/cart\.ts.*\+new a/s);

  await list.getByRole("button", { name: "Loop 1" }).first().focus();
  await page.keyboard.press("End");
  const last = list.getByRole("button", { name: /^out29/ });
  await expect(list.locator(".change").last()).toBeInViewport({ ratio: 0.9 });
  await expect(last).toBeInViewport();
  await expect(list).toBeFocused();
  const box = await last.boundingBox();
  const counts = await holdCalls(app, "changedFileCount");
  // An edited file is listed above those of commands.
  writeAgent(home, "one", [...lines, ...edit("c", "tax.ts"), ...edit("d", "sum.ts"), ...shell(30)]);
  await expect(list).toContainText("out30");
  expect(await last.boundingBox()).toEqual(box);
  await expect(button(page, "34 files changed")).toBeVisible();
  expect(await counts.count()).toBe(0);
});

test("find reaches paths, commits, and diffs that are folded, long or not drawn", async ({ launch }) => {
  const home = scratchDir();
  const many = Array.from({ length: 300 }, (_, at) => edit(`e${at}`, `src/f${at}.ts`)).flat();
  const filler = "nothing to see\n".repeat(2000);
  const content = `${filler}a NEEDLE here\n${filler}one more NeedlE\n`;
  const lines = [
    user("Rename it all"),
    ...many,
    call("w", "Write", { file_path: "/code/shop/long.txt", content }),
    result("w"),
    ...edit("n", "needle.ts"),
    call("c", "Bash", { command: 'git commit -qm "Thread the Needle"' }),
    result("c", ""),
    answer("Done."),
  ];
  writeAgent(home, "one", lines);
  const { page } = await launch([], { home });
  // Its name turns into a suggested title.
  await page.getByRole("treeitem", { level: 2 }).click();
  await button(page, "302 files changed").click();
  await button(page, "Fold all files").click();
  await page.keyboard.press("ControlOrMeta+F");
  const field = page.getByRole("textbox", { name: "Find in changes" });
  const count = page.getByRole("search", { name: "In these changes" }).getByRole("status");
  await field.fill("needle");
  for (const [at, text] of ["NEEDLE", "NeedlE", "needle", "Needle", "NEEDLE"].entries()) {
    if (at > 0) await page.keyboard.press("Enter");
    await expect(count).toHaveText(`${(at % 4) + 1} of 4`);
    await expect.poll(() => visibleMatch(page)).toBe(text);
  }
  await page.keyboard.press("Shift+Enter");
  const commit = page.locator(".changes-line");
  await expect(commit).toContainText(/Thread the Needle.*hash not in the log/);
  await expect(button(page, "Copy hash")).toHaveCount(0);
  await expectAccessible(page, "find in changes");

  await field.fill("haystack");
  await expect(count).toHaveText("No matches");
  await field.fill("new e123");
  await expect.poll(() => visibleMatch(page)).toBe("new e123");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("region", { name: "Changes" })).toBeFocused();
  await expect.poll(() => visibleMatch(page)).toBeNull();

  await page.keyboard.press("G");
  await expect(page.getByRole("log")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+F");
  await expect(page.getByRole("textbox", { name: "Find in session" })).toHaveValue("new e123");
});
