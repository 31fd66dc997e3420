import { appendFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { expect, test } from "../harness/app.ts";
import { callFrom, holdCalls } from "../harness/bridge.ts";
import { exchange, writeCrabtalk, writeLiveClaude } from "./logs.ts";
import { button, chip, row, selectedRow, sessionRows } from "./parts.ts";

/** More than come in one answer, each with two loops so that none are folded as runs. */
function manySessions() {
  const dir = scratchDir();
  for (let seq = 1; seq <= 600; seq++) {
    const at = new Date(Date.UTC(2026, 0, 1, 0, seq));
    const meta = { agent: "crab", created_by: "user", created_at: at, title: `Chat ${seq}.` };
    const lines = [meta, ...exchange("Hi", "Hello"), ...exchange("More", "Done")];
    utimesSync(writeLog(join(dir, `crab_user_${seq}.jsonl`), ...lines), at, at);
  }
  return dir;
}

test("nothing is said to be absent until every session has arrived", async ({ launch }) => {
  const { app, page } = await launch(["--dir", manySessions()]);
  const main = page.getByRole("main");
  await expect(main).toContainText("600 sessions");
  await page.getByRole("textbox", { name: "Filter sessions" }).fill("nowhere");
  await expect(page.getByText("No session matches")).toBeVisible();

  const rest = await holdCalls(app, "changes", { onlyWith: "since" });
  await page.reload();
  await expect(main).toContainText("Reading sessions…");
  await expect(page.getByText("Looking for sessions…")).toBeVisible();
  await button(page, "Inbox").click();
  await expect(page.getByText("Looking for entries…")).toBeVisible();
  await expect(main).not.toContainText(/Nothing needs you|No agent is running/);
  await expect(main).toContainText(/Recent.*Chat \d+\..*Activity.*so far/);

  await rest.release();
  await expect(main).toContainText(/No agent is running.*Nothing needs you.*Activity.*1,200 loops/);
  await expect(main).not.toContainText("so far");
  const older = await holdCalls(app, "inbox");
  await chip(page, "Older").click();
  await expect(page.getByText("Looking for entries…")).toBeVisible();
  await older.release();
  await expect(page.getByText("Nothing is older than a week")).toBeVisible();
});

test("a scrolled tree holds still while sessions arrive above, also when it is out of sight", async ({
  launch,
}) => {
  const dir = manySessions();
  const { page } = await launch(["--dir", dir]);
  await expect(page.getByRole("main")).toContainText("600 sessions");
  await page.getByRole("tree").evaluate((tree) => tree.scrollTo(0, 3000));
  const middle = page.locator("[role=treeitem][aria-posinset='72']");
  const seen = row(page, /Chat \d+\./.exec(await middle.innerText())![0]);
  const before = await seen.boundingBox();
  for (const seq of [1000, 1001]) writeCrabtalk(dir, seq, `New ${seq}`, exchange("Hi", "Hello"));
  await expect(seen).toHaveAttribute("aria-posinset", "74");
  expect(await seen.boundingBox()).toEqual(before);

  await button(page, "Inbox").click();
  writeCrabtalk(dir, 1002, "New 1002", exchange("Hi", "Hello"));
  await button(page, "Sessions 603").click();
  await expect(seen).toHaveAttribute("aria-posinset", "75");
  await expect.poll(() => seen.boundingBox()).toEqual(before);
  await page.keyboard.press("ControlOrMeta+B");
  await expect(page.getByRole("tree")).toBeHidden();
  await page.keyboard.press("ControlOrMeta+B");
  await expect.poll(() => seen.boundingBox()).toEqual(before);
});

test("a filter shows its first matches, and what was picked from them stays put when it is cleared", async ({
  launch,
}) => {
  const { page } = await launch(["--dir", manySessions()]);
  await expect(page.getByRole("main")).toContainText("600 sessions");
  await page.getByRole("tree").evaluate((tree) => tree.scrollTo(0, 20_000));
  await expect(row(page, "Chat 160.")).toBeInViewport();
  const filter = page.getByRole("textbox", { name: "Filter sessions" });
  await filter.fill("Chat 2");
  const match = (position) => page.locator(`[aria-level='2'][aria-posinset='${position}']`);
  await expect(page.getByRole("treeitem", { level: 1 })).not.toContainText("600");
  await expect(match(1)).toBeInViewport();
  await filter.clear();
  await expect(row(page, "Chat 160.")).toBeInViewport();

  await filter.fill("Chat 25");
  await match(4).click();
  const before = await selectedRow(page).boundingBox();
  // Some of these keys bring rows back, and some change nothing.
  await filter.press("End");
  for (const _ of "Chat 25") await filter.press("Backspace");
  await expect(selectedRow(page)).toHaveAttribute("aria-setsize", "600");
  await expect.poll(() => selectedRow(page).boundingBox()).toEqual(before);
});

test("a session that is restored far down the tree is shown with its loops, unless the reader has begun to browse", async ({
  launch,
}) => {
  const { app, page } = await launch(["--dir", manySessions()]);
  const tree = page.getByRole("tree");
  await expect(page.getByRole("main")).toContainText("600 sessions");
  await tree.press("End");
  await page.keyboard.press("Enter");
  await row(page, /^Loop 2/).click();
  await page.reload();
  await expect(row(page, /^Loop 2/)).toBeInViewport();

  const { value: early } = await callFrom(page, "changes", { since: 0 });
  const { value: late } = await callFrom(page, "changes", { since: early.revision });
  const filter = page.getByRole("textbox", { name: "Filter sessions" });
  // Of the titles that end in its number, it is the oldest.
  await filter.fill(late.sessions.at(-1).title);
  await tree.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await row(page, late.sessions.at(-1).title).click();
  await filter.clear();
  await row(page, /^Loop 2/).click();
  const rest = await holdCalls(app, "changes", { onlyWith: "since" });
  await page.reload();
  await sessionRows(page).first().hover();
  await page.mouse.wheel(0, 900);
  await expect.poll(() => tree.evaluate(({ scrollTop }) => scrollTop)).toBe(900);
  await expect(selectedRow(page)).toHaveCount(0);
  const middle = page.locator("[role=treeitem][aria-posinset='25']");
  const seen = row(page, /Chat \d+\./.exec(await middle.innerText())![0]);
  const before = await seen.boundingBox();
  await rest.release();
  await expect(selectedRow(page)).toHaveAccessibleName(/^Loop 2/);
  await expect(seen).toBeInViewport();
  expect(await seen.boundingBox()).toEqual(before);
  await tree.press("ArrowUp");
  await expect(selectedRow(page)).toBeInViewport();
});

test("a group's heading is not hidden by the one that sticks above it", async ({ launch }) => {
  const dir = scratchDir();
  writeCrabtalk(dir, 1, "Newest", exchange("Hi", "Hello"));
  const meta = { agent: "owl", created_by: "user", created_at: "2026-01-01T00:00:00Z" };
  for (let seq = 1; seq <= 30; seq++)
    writeLog(
      join(dir, `owl_user_${seq}.jsonl`),
      { ...meta, title: `Old ${seq}` },
      ...exchange("Hi", "Hello"),
    );
  const { page } = await launch(["--dir", dir]);
  await expect(page.getByRole("main")).toContainText("31 sessions");
  const onTop = await row(page, /^owl 30/).evaluate((heading: HTMLElement) => {
    heading.closest("[role=tree]")!.scrollTo(0, heading.offsetTop - 4);
    const { x, y } = heading.getBoundingClientRect();
    return document.elementFromPoint(x + 100, y + 10)!.textContent;
  });
  expect(onTop).toContain("owl");
});

test("Now says that an agent with no proof of life is quiet", async ({ launch }) => {
  const dir = scratchDir();
  const timestamp = new Date(Date.now() - 5.5 * 60_000);
  const message = { role: "user", content: "Fix the cart" };
  writeLog(join(dir, "quiet.jsonl"), {
    type: "user",
    sessionId: "quiet",
    uuid: "u1",
    parentUuid: null,
    timestamp,
    message,
  });
  utimesSync(join(dir, "quiet.jsonl"), timestamp, timestamp);
  const { page } = await launch(["--dir", dir]);
  await expect(page.getByRole("main")).toContainText(/quiet for \d m/);
});

test("Now names the file that an agent edits, however deep it lies", async ({ launch }) => {
  const home = scratchDir();
  const id = writeLiveClaude(home, "Fix the cart", { status: "busy" });
  const file_path = `/code/shop/${"packages/".repeat(30)}cart.ts`;
  const call = { type: "tool_use", id: "call-2", name: "Write", input: { file_path, content: "" } };
  const message = { id: "m2", role: "assistant", content: [call], stop_reason: "tool_use" };
  appendFileSync(
    join(home, ".claude/projects/-code-shop", `${id}.jsonl`),
    jsonLines({ type: "assistant", uuid: "a2", parentUuid: "a1", timestamp: new Date(), message }),
  );
  const { page } = await launch([], { home });
  await expect(page.getByRole("main")).toContainText("Write cart.ts");
});
