import { BUSY, WAITING, writeAgent } from "../../support/logs/agents.ts";
import { answer, apiError, assistant, call, result, text, user } from "../../support/logs/claude-code.ts";
import { scratchDir } from "../../support/scratch.ts";
import { expect, test } from "../harness/app.ts";
import { button, chip, heading, row, selectedRow, sessionRows, shrinkToSmallest } from "./parts.ts";

const LONG_REPLY = "One more thing was done.\n\n".repeat(60);

const failure = (id) => [
  call(id, "Bash", { command: "npm test" }),
  result(id, "Exit code 1", { is_error: true }),
];

function threeStops() {
  const home = scratchDir();
  writeAgent(home, "a", [user("First"), apiError("API Error: 500")], { secsAgo: 10 });
  writeAgent(home, "b", [user("Second"), apiError("API Error: 500")], { secsAgo: 20 });
  writeAgent(home, "c", [user("Third"), answer("Should I push this?")]);
  return home;
}

test("each kind of agent is in its place, on the board and in the inbox", async ({ launch }) => {
  const home = scratchDir();
  const usage = { input_tokens: 61_000, output_tokens: 5 };
  writeAgent(
    home,
    "works",
    [
      user("Fix cart rounding"),
      assistant(text("Running the build.")),
      call("a", "Bash", { command: "cd /code/shop && make" }, { usage }),
    ],
    { live: BUSY },
  );
  writeAgent(
    home,
    "waits",
    [user("Migrate payments"), assistant(text(LONG_REPLY)), call("a", "Bash", { command: "psql shop" })],
    {
      live: WAITING,
      secsAgo: 120,
    },
  );
  writeAgent(home, "stuck", [user("Search tests"), ...["a", "b", "c", "d", "e", "f"].flatMap(failure)], {
    live: BUSY,
    secsAgo: 30,
  });
  writeAgent(home, "limit", [user("Add VAT rules"), apiError("You've hit your limit · resets in 1 hour")], {
    secsAgo: 7200,
  });
  writeAgent(home, "asks", [
    user("Rewrite API docs"),
    answer(`${LONG_REPLY}Should I follow v1, v2 or none?`),
  ]);
  const { page, app } = await launch([], { home });

  const main = page.getByRole("main");
  await expect(main.getByRole("listitem")).toHaveText([
    /^Migrate payments.*shop.*refuse: run psql shop.*for 2 m/,
    /^Search tests.*npm test failed 6 times/,
    /^Fix cart rounding.*Bash make.*Running the build.*61k in context/,
  ]);
  await expect(main.getByRole("button", { name: /it reset at \d\d:\d\d.*Add VAT rules/ })).toBeVisible();
  const leftOf = async (title) => (await main.getByText(title).first().boundingBox()).x;
  expect(await leftOf("Search tests"), "the boxes' titles line up").toBe(await leftOf("Add VAT rules"));
  await button(page, "Inbox 4").click();
  await expect(page.getByRole("treeitem")).toHaveText([
    /^Waiting for you/,
    /^Allow or refuse/,
    /^Stuck/,
    /^Step in/,
    /^Stopped/,
    /^Resume/,
    /^Asked you/,
    /^Answer: Should I follow v1, v2 or none\?Rewrite API docsshop/,
  ]);

  await test.step("an entry opens at what it is about, however long its loop", async () => {
    const history = page.getByRole("log");
    await row(page, /^Allow or refuse/).click();
    await expect(history.getByRole("button", { name: /psql shop waiting$/ })).toBeInViewport();
    await expect(page.getByRole("toolbar", { name: "Steps" })).toContainText(/psql shop.*waiting/);
    await expect(button(page, "Follow")).toBeHidden();
    await row(page, /^Answer/).click();
    await expect(history.getByText("Should I follow v1, v2 or none?")).toBeInViewport();
  });

  await test.step("an old entry without a project names its tool, and dims Resume as the header does", async () => {
    writeAgent(home, "no id", [user("Nowhere"), apiError("API Error: 500")], {
      cwd: null,
      secsAgo: 400 * 86_400,
    });
    await chip(page, "Older").click();
    const entry = row(page, /Nowhere/);
    await expect(entry).toContainText("Claude Code");
    await entry.click();
    await expect(page.getByRole("navigation").getByRole("button", { name: "Resume" })).toBeDisabled();

    const date = entry.locator(".ago");
    await expect(date).toHaveText(/^\d+ \w+ \d{4}$/, { useInnerText: true });
    const divider = page.getByRole("separator", { name: "Resize the sidebar" });
    for (const _ of [1, 2, 3, 4]) await divider.press("ArrowLeft");
    await expect(date, "the narrowest sidebar leaves out the day").toHaveText(/^\w+ \d{4}$/, {
      useInnerText: true,
    });
    await chip(page, "Open").click();
  });

  await test.step("a narrow inbox gives a sentence a second line rather than cut it", async () => {
    await shrinkToSmallest(app, page);
    const sentence = row(page, /^Answer/).locator(".need-line");
    await expect.poll(() => sentence.evaluate((line) => line.scrollHeight - line.clientHeight)).toBe(0);
  });

  await test.step("each shelf keeps its own place", async () => {
    const scrolledPx = () => page.getByRole("tree").evaluate(({ scrollTop }) => scrollTop);
    await page.getByRole("tree").evaluate((tree) => tree.scrollTo(0, 60));
    await chip(page, "Older").click();
    await expect(row(page, /Nowhere/)).toBeInViewport();
    await chip(page, "Open").click();
    await expect(row(page, /^Answer/)).toBeAttached();
    await expect.poll(scrolledPx).toBe(60);
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1360, 860));
  });

  await app.evaluate(
    ({ app: own }) => void (own.setBadgeCount = (count) => Boolean((globalThis.badge = count))),
  );
  writeAgent(home, "waits", [user("Migrate payments"), call("a"), result("a"), answer("Done.")], {
    secsAgo: -5,
  });
  await expect(button(page, "Inbox 3")).toBeVisible();
  await expect.poll(() => app.evaluate(() => globalThis.badge)).toBe(3);
  await expect(row(page, /^Finished since/)).toBeVisible();
  await row(page, /^Migrate payments Unread/).click();
  await expect(heading(page)).toContainText("Migrate payments");
  await expect(page.getByRole("img", { name: "Unread" })).toHaveCount(0);
});

test("D acts on the entry in view, however fast it is pressed, and never restores", async ({ launch }) => {
  const first = await launch([], { home: threeStops() });
  const { keyboard } = first.page;
  await button(first.page, "Inbox 3").click();
  await keyboard.press("n");
  await expect(selectedRow(first.page)).toContainText("First");
  await keyboard.press("Home");
  await keyboard.press("d");
  await keyboard.press("ArrowLeft");
  await expect(sessionRows(first.page)).toHaveText([/Third/]);
  await keyboard.press("n");
  await expect(selectedRow(first.page)).toContainText("First");
  await expect(button(first.page, "Inbox 3")).toBeVisible();

  for (let presses = 0; presses < 5; presses++) await keyboard.press("d");
  await expect(first.page.getByText("Nothing needs you", { exact: true })).toBeVisible();
  await first.app.close();

  const { page } = await launch([], { home: first.home });
  await chip(page, "Dismissed").click();
  await expect(sessionRows(page)).toHaveText([/First/, /Second/, /Third/]);
  await row(page, /Second/).click();
  await button(page, "Restore").click();
  await expect(button(page, "Inbox 1")).toBeVisible();
});
