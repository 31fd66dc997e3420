import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isWithinReach, loadWindowState, saveWindowState } from "../../../electron/window/window-state.ts";
import { scratchDir } from "../../support/scratch.ts";

const LAPTOP = { x: 0, y: 0, width: 1440, height: 900 };
const LEFT_SCREEN = { x: -1920, y: 0, width: 1920, height: 1080 };
const at = (x, y) => ({ x, y, width: 1000, height: 700 });

test("a window is not put back on a screen that is gone, or where its title bar cannot be reached", () => {
  expect(isWithinReach(at(-1500, 50), [LAPTOP, LEFT_SCREEN])).toBe(true);
  expect(isWithinReach(at(-1500, 50), [LAPTOP])).toBe(false);
  expect(isWithinReach(at(1200, 50), [LAPTOP])).toBe(true);
  expect(isWithinReach(at(100, -300), [LAPTOP])).toBe(false);
  expect(isWithinReach(at(100, 880), [LAPTOP])).toBe(false);
});

test.each(["", '{"bounds":', "null", '{"bounds":{"x":"1"},"theme":"dark"}'])(
  "a state damaged to %j is passed over",
  (text) => {
    const dir = scratchDir();
    const state = { bounds: at(10, 20), maximized: false, theme: "dark" } as const;
    saveWindowState(dir, state);
    expect(loadWindowState(dir)).toEqual(state);
    writeFileSync(join(dir, readdirSync(dir)[0]), text);
    expect(loadWindowState(dir)).toBeNull();
  },
);
