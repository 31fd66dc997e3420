import { spawn, spawnSync, type SpawnSyncOptions } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium, expect } from "playwright/test";
import { PACKAGE_ROOT } from "../../electron/files/package-root.ts";
import { ROOT_SWITCHES } from "../../scripts/set-up/checkout.js";
import { flakyDateSession } from "../support/flaky-date.ts";
import { GOLDEN, scratchDir, scratchEnv } from "../support/scratch.ts";
import { startServing } from "../support/serving.ts";

/** Runs a program that must succeed, and gives its standard output. */
export function succeed(program: string, args: string[], options: SpawnSyncOptions = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, encoding: "utf8" });
  expect(status, `${program} ${args.join(" ")}\n${error ?? ""}${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** A clone of the last commit, with nothing installed. */
export function bareClone() {
  const dir = join(scratchDir(), "loopscope");
  succeed("git", ["clone", "--quiet", PACKAGE_ROOT, dir]);
  return dir;
}

/** Runs every subcommand, with no display. */
export async function checkSubcommands(program: string, leading: string[] = []) {
  const { dir, key, title, prompt } = flakyDateSession();
  const env = { ...scratchEnv(), DISPLAY: "" };
  const run = (args: string[], input?: Buffer) =>
    succeed(program, [...leading, ...args], { env, cwd: scratchDir(), input });
  const json = (...args: string[]) => JSON.parse(run([...args, "--dir", dir, "--json"]));

  expect(run(["--version"]).trim()).toBe(
    JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")).version,
  );
  expect(run(["--help"])).toContain("record");
  expect(json("list")).toMatchObject([{ key, title }]);
  expect(json("show", key).loops).not.toHaveLength(0);
  expect(json("search", "fails only")).toMatchObject([{ key }]);
  expect(run(["export", key, "--format", "html", "--dir", dir])).toContain(prompt);
  expect(json("rename", key, "Installed")).toMatchObject({ title: "Installed", pending: false });
  json("compact", key, "--summary", "In short");
  expect(JSON.stringify(json("context", key))).not.toContain(prompt);
  json("undo", key);
  expect(JSON.stringify(json("context", key))).toContain(prompt);
  expect(run(["doctor", "--dir", dir])).toContain("crabtalk");

  const events = join(GOLDEN, "phi-core/single-loop/events.jsonl");
  for (const printed of [
    run(["record", "--json"], readFileSync(events)),
    run(["record", "--json", "--", "cat", events]),
  ])
    expect(JSON.parse(printed).sessions.map(existsSync)).toEqual([true]);
  expect(spawnSync(program, [...leading, "lsit"], { env }).status).toBe(2);

  await using serving = await startServing(program, [...leading, "serve", "--dir", dir]);
  expect(await (await fetch(serving.url)).text()).toContain("<title>Loopscope</title>");
  expect(await serving.stop()).toBe(0);
}

/** Opens the window and drives it through Chromium's debugging port, which no fuse closes. */
async function openWindow(program: string, args: string[], home: string) {
  const app = spawn(program, [...args, "--remote-debugging-port=0", ...ROOT_SWITCHES], {
    env: scratchEnv(home),
    cwd: scratchDir(),
  });
  const closed = once(app, "close");
  let messages = "";
  app.stderr.on("data", (chunk) => (messages += chunk));
  await expect.poll(() => messages, { timeout: 120_000 }).toMatch(/ws:\S+\n/);
  const [context] = (await chromium.connectOverCDP(/ws:\S+/.exec(messages)![0])).contexts();
  return {
    page: context.pages()[0] ?? (await context.waitForEvent("page")),
    async [Symbol.asyncDispose]() {
      app.kill();
      await closed;
    },
  };
}

/** Browses, searches, renames and compacts in the window, then opens the demo. */
export async function checkWindow(program: string, leading: string[] = [], home = scratchDir()) {
  const { dir, title, prompt } = flakyDateSession();
  await using window = await openWindow(program, [...leading, "--dir", dir], home);
  const { page } = window;

  await page.getByRole("treeitem", { name: title }).click();
  await expect(page.getByRole("log")).toContainText(prompt);
  await page.keyboard.press("F2");
  await page.locator("input:focus").fill("Installed");
  await page.keyboard.press("Enter");
  await expect.poll(() => readdirSync(dir)).toEqual(["crab_user_2_installed.jsonl"]);

  await page.getByRole("button", { name: "Compact" }).click();
  await page.getByRole("dialog").getByRole("textbox").fill("In short");
  await page.getByRole("dialog").getByRole("button", { name: "Compact" }).click();
  await expect
    .poll(() => readFileSync(join(dir, "crab_user_2_installed.jsonl"), "utf8"))
    .toContain('"compact":"In short"');
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.keyboard.press("Control+K");
  await page.locator("input:focus").fill("fails only");
  await expect(page.getByRole("option").first()).toContainText(prompt);

  await using demo = await openWindow(program, [...leading, "--demo"], scratchDir());
  await expect(demo.page.getByRole("treeitem").nth(3)).toBeVisible();
}
