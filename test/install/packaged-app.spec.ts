import { readdirSync } from "node:fs";
import { join } from "node:path";
import { FuseState, FuseV1Options, getCurrentFuseWire } from "@electron/fuses";
import { expect, test } from "playwright/test";
import { PACKAGE_ROOT } from "../../electron/files/package-root.ts";
import { ROOT_SWITCHES } from "../../scripts/set-up/checkout.js";
import { scratchDir } from "../support/scratch.ts";
import { checkSubcommands, checkWindow, succeed } from "./installed.ts";

test.skip(process.platform !== "linux", "Only the Linux archive is tested.");

let executable: string;

test.beforeAll(() => {
  const elsewhere = scratchDir();
  const printed = succeed("npm", ["run", "package"], { cwd: PACKAGE_ROOT });
  const archive = /^Wrote (.+)$/m.exec(printed)![1];
  succeed("tar", ["-xzf", archive, "-C", elsewhere, "--strip-components=1"]);
  executable = join(elsewhere, "loopscope");
});

test("the fuses are set", async () => {
  expect(await getCurrentFuseWire(executable)).toMatchObject({
    [FuseV1Options.RunAsNode]: FuseState.DISABLE,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: FuseState.DISABLE,
    [FuseV1Options.EnableNodeCliInspectArguments]: FuseState.DISABLE,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: FuseState.DISABLE,
    [FuseV1Options.OnlyLoadAppFromAsar]: FuseState.ENABLE,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: FuseState.ENABLE,
  });
});

test("the unpacked archive browses, searches, renames and compacts, and keeps no code outside it", async () => {
  const home = scratchDir();
  await checkWindow(executable, [], home);
  const stored = readdirSync(join(home, ".local/share/loopscope"));
  expect(stored).toContain("index");
  expect(stored).not.toContain("compile-cache");
});

test("it runs every subcommand with no display", () => checkSubcommands(executable, ROOT_SWITCHES));
