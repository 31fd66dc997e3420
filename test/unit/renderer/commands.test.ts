import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { COMMAND_IDS, shortcutOf } from "../../../shared/commands.ts";

const shortcuts = (isMac: boolean) => COMMAND_IDS.flatMap((id) => shortcutOf(id, isMac) ?? []);

test.for([true, false])("no two commands share a shortcut (macOS: %s)", (isMac) => {
  expect(shortcuts(isMac)).toEqual([...new Set(shortcuts(isMac))]);
});

test("the manual lists every shortcut", () => {
  const manual = readFileSync(new URL("../../../docs/window.md", import.meta.url), "utf8");
  expect(shortcuts(false).filter((shortcut) => !manual.includes(`\`${shortcut}\``))).toEqual([]);
});
