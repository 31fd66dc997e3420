import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { chromium, expect, test as base } from "playwright/test";
import { BIN } from "../../support/cli.ts";
import { answer, log, user } from "../../support/logs/claude-code.ts";
import { findChromium } from "../../support/programs.ts";
import { scratchDir, scratchEnv, writeLog } from "../../support/scratch.ts";
import { startServing } from "../../support/serving.ts";
import { button, openSession, row } from "./parts.ts";

/** A tunnel to the server that can be cut, or go dead without closing. */
async function tunnelTo(url: URL) {
  const sockets = new Set<ReturnType<typeof connect>>();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(Number(url.port), url.hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from
        .on("data", (data) => to.write(data))
        .on("error", () => to.destroy())
        .on("close", () => to.destroy());
    }
  });
  await once(server.listen(0, url.hostname), "listening");
  const cut = () => {
    isCut = true;
    sockets.forEach((socket) => socket.destroy());
  };
  return {
    address: url.href.replace(`:${url.port}/`, `:${server.address().port}/`),
    cut,
    stall: () => sockets.forEach((socket) => socket.pause()),
    mend() {
      isCut = false;
      sockets.forEach((socket) => socket.resume());
    },
    [Symbol.dispose]() {
      cut();
      server.close();
    },
  };
}

/** A server in UTC with a session of the 28th at 03:00, and a browser in Los Angeles. */
const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  far: async ({}, provide) => {
    base.skip(!findChromium(), "Chromium is not installed.");
    const dir = scratchDir();
    const lines = log(user("Evening work"), answer("All done."));
    writeLog(
      join(dir, "session.jsonl"),
      ...lines.map((line, n) => ({ ...line, timestamp: `2025-12-28T03:0${n}:00Z` })),
    );
    const args = [BIN, "serve", "--dir", dir];
    await using serving = await startServing(process.execPath, args, { TZ: "UTC" });
    using tunnel = await tunnelTo(serving.url);
    await using browser = await chromium.launch({
      executablePath: findChromium(),
      args: [`--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${serving.url.hostname}`],
      env: scratchEnv(),
    });
    const tab = await browser.newPage({ timezoneId: "America/Los_Angeles" });
    await tab.goto(tunnel.address);
    await provide({ page: tab, tunnel });
  },
});

test("days are the viewer's, and the overview fits a phone", async ({ far: { page } }) => {
  const day = page.getByRole("button", { name: /^27 Dec 2025: 60 s active/ });
  await day.click();
  await expect(row(page, /^Evening work/)).toBeVisible();

  await page.setViewportSize({ width: 375, height: 700 });
  await expect(page.getByRole("tree")).toBeHidden();
  for (const part of [day, button(page, "Settings"), button(page, "Later days")])
    await expect(part).toBeInViewport({ ratio: 0.99 });
  expect(await page.locator(".overview").evaluate((view) => view.scrollWidth - view.clientWidth)).toBe(0);
  await button(page, "Sidebar").click();
  await expect(row(page, /^Evening work/)).toBeInViewport({ ratio: 0.99 });
});

for (const failure of ["cut", "stall"]) {
  test(`after a ${failure} in the tunnel a notice stays, and nothing is claimed to be done`, async ({
    far: { page, tunnel },
  }) => {
    await openSession(page, "Evening work");
    await expect(page.getByRole("log")).toContainText("All done.");
    const notice = page.getByRole("region", { name: "Notices" }).getByRole("alert");
    tunnel[failure]();
    await expect(notice).toContainText("The connection to Loopscope was lost.");
    await page.keyboard.press("s");
    await expect(page.getByRole("region", { name: "Messages" })).toContainText("this was not done");
    await expect(page.getByRole("log")).toContainText("All done.");
    await button(page, "Usage").click();
    await expect(page.getByRole("main")).toContainText("The connection to Loopscope was lost");

    tunnel.mend();
    await expect(notice).toBeHidden();
    await expect(page.getByRole("main")).not.toContainText("The connection to Loopscope was lost");
    await button(page, "Back").click();
    await expect(button(page, "Star")).toHaveAttribute("aria-pressed", "false");
    await page.keyboard.press("s");
    await expect(button(page, "Star")).toHaveAttribute("aria-pressed", "true");
  });
}
