import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { app, BrowserWindow, dialog, nativeTheme, screen } from "electron";
import { PACKAGE_ROOT } from "../files/package-root.ts";
import { LOCKED_PREFERENCES } from "./lock-down.ts";
import { PAGE_URL } from "./page-protocol.ts";
import { isWithinReach, loadWindowState, saveWindowState } from "./window-state.ts";

const USUAL_SIZE = { width: 1360, height: 860 };
const RELOAD_DELAY_MS = 100;
const CRASH_STREAK_MS = 10_000;
const MAX_CRASH_STREAK = 3;

export function openMainWindow(): BrowserWindow {
  const profileDir = app.getPath("userData");
  const saved = loadWindowState(profileDir);
  const screens = screen.getAllDisplays().map((display) => display.bounds);
  if (saved) nativeTheme.themeSource = saved.theme;

  const window = new BrowserWindow({
    ...(saved && isWithinReach(saved.bounds, screens) ? saved.bounds : USUAL_SIZE),
    minWidth: 720,
    minHeight: 480,
    title: "Loopscope",
    icon: join(PACKAGE_ROOT, "assets/window-icon.png"),
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#16171a" : "#ffffff",
    webPreferences: { ...LOCKED_PREFERENCES, preload: join(import.meta.dirname, "preload.cjs") },
  });
  void window.loadURL(PAGE_URL);
  if (saved?.maximized) window.maximize();

  window.on("close", () =>
    saveWindowState(profileDir, {
      bounds: window.getNormalBounds(),
      maximized: window.isMaximized(),
      theme: nativeTheme.themeSource,
    }),
  );
  reloadAfterCrash(window);
  if (process.platform === "darwin") hideOnClose(window);
  return window;
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}

function reloadAfterCrash(window: BrowserWindow): void {
  let recent: number[] = [];
  window.webContents.on("render-process-gone", async (_event, { reason }) => {
    if (reason === "clean-exit") return;
    recent = [...recent, Date.now()].filter((at) => Date.now() - at < CRASH_STREAK_MS);
    // Reloading while Chromium is still reporting the crash takes the main process down too.
    await sleep(RELOAD_DELAY_MS);
    if (window.isDestroyed()) return;
    const again = recent.length < MAX_CRASH_STREAK || (await askToTryAgain(window, reason));
    if (again) window.reload();
    else app.quit();
  });
}

async function askToTryAgain(window: BrowserWindow, reason: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: "error",
    message: `Loopscope's window keeps stopping (${reason}).`,
    detail: "Your session files are not affected.",
    buttons: ["Try Again", "Quit"],
  });
  return response === 0;
}

/** A Mac app outlives its window, and ours goes on watching and notifying. */
function hideOnClose(window: BrowserWindow): void {
  let quitting = false;
  app.on("before-quit", () => (quitting = true));
  app.on("activate", () => bringForward(window));
  window.on("close", (event) => {
    if (quitting) return;
    event.preventDefault();
    window.hide();
  });
}
