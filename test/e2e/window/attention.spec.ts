import { expect, test } from "../harness/app.ts";
import { goldenFolder } from "./logs.ts";
import { button, chip, heading, row, selectedRow, sessionRows } from "./parts.ts";

test("stops are grouped by cause, stepped through and dismissed for good", async ({ launch }) => {
  const scenarios = ["cut-mid-tool", "execution-limit", "cancelled-in-tool"];
  const dir = goldenFolder(...scenarios);
  const args = scenarios.flatMap((name) => ["--dir", `${dir}/${name}`]);
  const first = await launch(args);
  await button(first.page, "Needs attention 2").click();
  await expect(row(first.page, "Cut off 1")).toBeVisible();
  await expect(chip(first.page, "Cancelled 1")).toBeVisible();

  await first.page.keyboard.press("n");
  const newest = await selectedRow(first.page).innerText();
  await first.page.keyboard.press("n");
  await expect(selectedRow(first.page)).not.toHaveText(newest, { useInnerText: true });
  await first.page.keyboard.press("Shift+N");
  await expect(selectedRow(first.page)).toHaveText(newest, { useInnerText: true });
  await first.page.keyboard.press("d");
  await expect(sessionRows(first.page)).toHaveCount(1);
  await expect(sessionRows(first.page)).toHaveAttribute("aria-selected", "true");
  await first.app.close();

  const { page } = await launch(args, { home: first.home });
  await chip(page, "Dismissed 1").click();
  await sessionRows(page).click();
  await button(page, "Restore").click();
  await expect(button(page, "Needs attention 2")).toBeVisible();
});

test("a day in the overview's chart filters the tree, and a stop there opens its loop", async ({
  launch,
}) => {
  const dir = goldenFolder("cut-mid-tool", "single-loop");
  const { page } = await launch(["--dir", `${dir}/cut-mid-tool`, "--dir", `${dir}/single-loop`], {
    env: { TZ: "UTC" },
  });
  const day = button(page, /^18 Jun 2026: .*1 aborted/);
  await expect(sessionRows(page)).toHaveCount(2);
  await day.click();
  await expect(sessionRows(page)).toHaveText([/Can we create the index/]);
  await chip(page, "18 Jun 2026").click();
  await expect(sessionRows(page)).toHaveCount(2);

  await page
    .getByRole("main")
    .getByRole("button", { name: /^Can we create the index.*in loop 2/ })
    .click();
  await expect(heading(page)).toContainText("Can we create the index");
  await expect(selectedRow(page)).toHaveAccessibleName(/^Loop 2.*Aborted/);
});
