import { join } from "node:path";
import { writeAgent } from "../../support/logs/agents.ts";
import { billed, billedLoop, cents } from "../../support/logs/billed.ts";
import { interrupt, log, user } from "../../support/logs/claude-code.ts";
import * as copilot from "../../support/logs/copilot-cli.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { expect, test } from "../harness/app.ts";
import { callFrom } from "../harness/bridge.ts";
import { button, heading, openSession, row, shrinkToSmallest } from "./parts.ts";

test("usage is grouped and sorted, takes a price, follows the logs, and leads to its sessions", async ({
  launch,
}) => {
  const home = scratchDir();
  writeAgent(home, "dear", [
    ...billedLoop("a", 300),
    ...billedLoop("b", 50, undefined, { stop_reason: "tool_use" }),
    billed("b2", { input_tokens: 1, output_tokens: 0 }, undefined, {
      model: "home-made",
      stop_reason: "tool_use",
    }),
    interrupt,
    { type: "custom-title", customTitle: "Dear" },
  ]);
  writeAgent(home, "local", billedLoop("c", 100, undefined, { model: "home-made" }), { cwd: "/code/ledger" });
  const helper = log(
    user("Help"),
    billed("h", { input_tokens: 1, output_tokens: 0 }, undefined, { model: "home-made" }),
  );
  writeLog(
    join(home, ".claude/projects/-code-shop/local/subagents/agent-h.jsonl"),
    ...helper.map((line) => ({
      ...line,
      isSidechain: true,
      sessionId: "local",
      cwd: "/code/ledger",
      timestamp: new Date().toISOString(),
    })),
  );
  const { app, page } = await launch([], { home });
  await openSession(page, "Task c");
  await expect(row(page, /^Help/)).toBeVisible();
  await expect(page.locator(".session-cost")).toHaveText("no price");
  await page.keyboard.press("ControlOrMeta+3");
  const [names, total] = [page.locator("tbody th"), page.getByRole("row", { name: /^Total/ })];
  await expect(total).toContainText("~$3.50+");
  await expect(button(page, /: ~\$3\.50\+, ~\$0\.50\+ aborted$/)).toBeVisible();
  const thrownAway = page.getByRole("region", { name: "Thrown away" });
  await expect(thrownAway).toContainText("~$0.50+, 14.3% of the cost");

  await button(page, "home-made").click();
  await page.getByRole("spinbutton", { name: "Input" }).fill("10");
  await page.getByRole("spinbutton", { name: "Output" }).fill("0");
  await page.keyboard.press("Enter");
  await expect(total).toContainText(/~\$4\.50$/);
  await expect(page.locator(".usage")).toBeFocused();
  writeAgent(home, "later", billedLoop("d", 25));
  await expect(total).toContainText("~$4.75");

  await page.getByRole("radiogroup", { name: "Group by" }).getByText("Project").click();
  await expect(names).toHaveText([/shop/, /ledger/]);
  await page.getByRole("columnheader", { name: "Project" }).getByRole("button").click();
  await expect(names).toHaveText([/ledger/, /shop/]);

  await thrownAway.getByRole("button", { name: /Cancelled.*~\$0\.50/ }).press("Enter");
  await expect(names).toHaveText([/Dear/]);
  await page.keyboard.press("Tab");
  await expect(button(page, "Cancelled")).toBeFocused();
  await names.getByRole("button").click();
  await expect(heading(page)).toHaveText("Dear");
  await expect(page.getByTitle(/^An estimate/).first()).toHaveText("~$3.50");
  await button(page, "Back").click();
  await button(page, "Cancelled").click();
  await expect(names).toHaveText([/shop/, /ledger/]);

  await test.step("Back and Forward stop at each view and each clicked figure, as it was left", async () => {
    await shrinkToSmallest(app, page);
    const scrolledPx = () => page.locator(".usage").evaluate(({ scrollTop }) => scrollTop);
    await names.getByRole("button").last().focus();
    const leftAtPx = await scrolledPx();
    expect(leftAtPx).toBeGreaterThan(0);
    await page.keyboard.press("Enter");
    await expect(names).toHaveText([/Task c/, /Help/]);
    // As by its keys, which leave the focus in the page.
    await button(page, "Back").dispatchEvent("click");
    await expect(names.getByRole("button", { name: "ledger" })).toBeFocused();
    await page.keyboard.press("Enter");
    await button(page, "Now").click();
    await expect(heading(page)).toHaveText("Now");
    await button(page, "Back").click();
    await expect(names).toHaveText([/Task c/, /Help/]);
    await button(page, "Back").click();
    await expect(names).toHaveText([/shop/, /ledger/]);
    await expect.poll(scrolledPx).toBe(leftAtPx);
    await button(page, "Forward").click({ clickCount: 2 });
    await expect(heading(page)).toHaveText("Now");
  });

  const message = billed("r", cents(100), undefined, { model: "relayed" });
  const relayed = { type: "progress", data: { type: "agent_progress", message } };
  writeAgent(home, "relay", [user("Relay"), relayed, billed("e", cents(1000))]);
  const said = (model) => copilot.event("assistant.message", { content: "Yes", model, outputTokens: 20 });
  const spent = copilot.event("session.usage_checkpoint", { totalNanoAiu: 300e9 });
  const events = [copilot.user("Credits"), said("one"), said("two"), spent];
  copilot.writeSession(
    home,
    "s1",
    events.map((event) => ({ ...event, timestamp: new Date() })),
  );
  await expect(page.getByRole("main")).toContainText("Credits");

  await test.step("a price counts at once for a model that only a relayed sub-agent used", async () => {
    await page.keyboard.press("ControlOrMeta+3");
    await page.getByTitle("Show all again").click();
    await expect(total).toContainText("~$17.75+");
    await callFrom(page, "changeSettings", {
      setPrice: { model: "relayed", price: { input: 10, output: 0 } },
    });
    await expect(total).toContainText(/~\$18\.75$/);
  });

  await test.step("a tree that is sorted by cost has room for a cost beside its sub-agents'", async () => {
    await button(page, "Sort, group and sources").click();
    await page.getByRole("menuitemcheckbox", { name: "Cost" }).click();
    await page.keyboard.press("Escape");
    await expect(row(page, /^Relay/)).toContainText("~$1.00");
    await expect(row(page, /^Relay/).getByText("~$10.00")).toBeInViewport({ ratio: 0.9 });
  });

  await test.step("credits that belong to no call are shown, and their calls are not counted as none", async () => {
    await page.getByRole("radiogroup", { name: "Group by" }).getByText("Model").click();
    await expect(page.getByRole("row", { name: /^two/ })).toHaveText(/–$/);
    await button(page, "one + two").click();
    await expect(total).toHaveText(/^Total–+\$3\.00$/);
  });
});
