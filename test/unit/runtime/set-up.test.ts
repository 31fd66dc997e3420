import { appendFileSync, cpSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { PACKAGE_ROOT } from "../../../electron/files/package-root.ts";
import { scratchDir } from "../../support/scratch.ts";

/** A checkout that holds the real set-up scripts, and these files empty. */
function checkoutWith(...paths: string[]) {
  const root = scratchDir();
  cpSync(join(PACKAGE_ROOT, "scripts/set-up"), join(root, "scripts/set-up"), { recursive: true });
  for (const path of paths) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), "");
  }
  return root;
}

test("a change to a script that the build's config imports makes the build stale", async () => {
  const config = readFileSync(join(PACKAGE_ROOT, "vite.config.ts"), "utf8");
  const scripts = [...config.matchAll(/from "(\.\/.+)"/g)].map(([, path]) => path);
  expect(scripts).not.toEqual([]);
  const folders = ["electron", "renderer", "shared", "dist/node"].map((folder) => `${folder}/empty`);
  const root = checkoutWith(...scripts, ...folders, "node_modules/vite/bin/vite.js");
  const { build, isBuilt } = await import(join(root, "scripts/set-up/build.js"));
  for (const script of scripts) {
    build();
    expect(isBuilt()).toBe(true);
    appendFileSync(join(root, script), "\n");
    expect(isBuilt(), script).toBe(false);
  }
});

test.each([
  ["is waited for", new Date(), 2],
  ["blocks nobody if it is from before the last restart", new Date(0), 0],
])("the claim of another user's process %s", async (_what, claimedAt, lookCount) => {
  const claim = `.runtime/set-up/${process.pid + 1}`;
  const root = checkoutWith(claim);
  utimesSync(join(root, claim), claimedAt, claimedAt);
  const { exclusively } = await import(join(root, "scripts/set-up/exclusively.js"));
  const codes = ["EPERM", "ESRCH"];
  const kill = vi.spyOn(process, "kill").mockImplementation(() => {
    throw Object.assign(new Error("kill"), { code: codes.shift() });
  });
  onTestFinished(() => kill.mockRestore());
  const work = vi.fn(() => kill.mock.calls.length);
  await exclusively(work);
  expect(work).toHaveReturnedWith(lookCount);
});
