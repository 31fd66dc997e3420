import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rectangle } from "electron";
import type { Settings } from "../../shared/model/settings.ts";

/** The theme is a copy of the setting, so that the first frame has its colour before the service answers. */
export type WindowState = { bounds: Rectangle; maximized: boolean; theme: Settings["theme"] };

// The format's version is in the name, so no release reads or overwrites another format.
const FILE_NAME = "window-1.json";

const GRIP_PIXELS = 100;

/** Null at the first launch, and if the file was damaged: the window then opens at its usual size. */
export function loadWindowState(profileDir: string): WindowState | null {
  try {
    const state = JSON.parse(readFileSync(join(profileDir, FILE_NAME), "utf8")) as WindowState;
    const { x, y, width, height } = state.bounds;
    const isWhole =
      [x, y, width, height].every(Number.isInteger) && ["system", "light", "dark"].includes(state.theme);
    return isWhole ? state : null;
  } catch {
    return null;
  }
}

export function saveWindowState(profileDir: string, state: WindowState): void {
  try {
    writeFileSync(join(profileDir, FILE_NAME), JSON.stringify(state));
  } catch (error) {
    console.error("The window's place could not be saved.", error);
  }
}

/** Whether enough of the title bar is on some screen to drag the window by. A screen may have been unplugged. */
export function isWithinReach(bounds: Rectangle, screens: Rectangle[]): boolean {
  return screens.some(
    ({ x, y, width, height }) =>
      Math.min(bounds.x + bounds.width, x + width) - Math.max(bounds.x, x) >= GRIP_PIXELS &&
      bounds.y >= y &&
      bounds.y <= y + height - GRIP_PIXELS,
  );
}
