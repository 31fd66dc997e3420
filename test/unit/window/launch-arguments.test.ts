import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { hasDisplay } from "../../../electron/cli/display.ts";
import { explicitArguments, isForCommandLine, launchOf } from "../../../electron/cli/launch-arguments.ts";

const ARGS = [
  "--remote-debugging-port=9",
  "--dir",
  "a",
  "logs",
  "--disable-gpu",
  "--dir=b c",
  "--demo",
  "--",
  "-x.jsonl",
];

test("folders and paths are told from Chromium's switches", () => {
  expect(launchOf(ARGS)).toEqual({
    dirs: [resolve("a"), resolve("b c")],
    demo: true,
    paths: [resolve("logs"), resolve("-x.jsonl")],
  });
  expect(launchOf(["--dir=~/logs"]).dirs).toEqual([join(homedir(), "logs")]);
  expect(launchOf([])).toEqual({ dirs: null, demo: false, paths: [] });
});

test("a launch handed to Electron means the same, keeps its switches and cannot pass for a subcommand", () => {
  const explicit = explicitArguments(ARGS);
  expect(launchOf(explicit)).toEqual(launchOf(ARGS));
  expect(explicit).toEqual(expect.arrayContaining(["--remote-debugging-port=9", "--disable-gpu"]));
  expect(isForCommandLine(explicit, () => true)).toBe(false);
});

test.each([
  [["list"], true],
  [["--dir", "a", "list"], true],
  [["--sinse", "7d", "list"], true],
  [["--since", "7d"], true],
  [["--help"], true],
  [["-V"], true],
  [["--dir"], true],
  [[], false],
  [["--dir", "list"], false],
  [["./list"], false],
  [["logs"], false],
])("%j is for the command line: %s", (args, expected) => {
  expect(isForCommandLine(args, (word) => word === "list", ["since"])).toBe(expected);
});

test("only Linux and its kin can lack a display", () => {
  expect(hasDisplay({ platform: "linux", env: {} })).toBe(false);
  expect(hasDisplay({ platform: "linux", env: { DISPLAY: "" } })).toBe(false);
  expect(hasDisplay({ platform: "linux", env: { WAYLAND_DISPLAY: "wayland-0" } })).toBe(true);
  expect(hasDisplay({ platform: "darwin", env: {} })).toBe(true);
  expect(hasDisplay({ platform: "win32", env: {} })).toBe(true);
});
