import { app, type BrowserWindow, Menu, nativeTheme } from "electron";
import type { AppEvent } from "../../shared/ipc/events.ts";
import type { Alert } from "../../shared/model/alert.ts";
import { toProblem } from "../../shared/problem.ts";
import type { Launch } from "../cli/launch-arguments.ts";
import { currentHost } from "../files/host.ts";
import { privateDir } from "../files/private-dir.ts";
import { type ServiceThread, startServiceThread } from "../hub/service-thread.ts";
import { lockDown } from "./lock-down.ts";
import { bringForward, openMainWindow } from "./main-window.ts";
import { installMenus } from "./menus.ts";
import { Notifications } from "./notifications.ts";
import { PageEvents } from "./page-events.ts";
import { registerPageProtocol } from "./page-protocol.ts";
import { routeCalls } from "./route-calls.ts";

/** Opens the window, or hands the launch to the one that is already open on this data folder. */
export function startDesktopApp(launch: Launch): void {
  if (!app.commandLine.hasSwitch("user-data-dir")) keepProfileInDataFolder();
  if (app.requestSingleInstanceLock(launch)) {
    new DesktopApp(launch).run();
  } else {
    console.error("Loopscope is already open, and has been brought forward.");
    app.exit(0);
  }
}

function keepProfileInDataFolder(): void {
  try {
    app.setPath("userData", privateDir(currentHost().dataDir, "profile"));
  } catch {
    // Electron's own place serves, and the window's problems name what is wrong with the data folder.
  }
}

class DesktopApp {
  readonly #events = new PageEvents();
  readonly #notifications = new Notifications();
  readonly #service: ServiceThread;
  readonly #window: Promise<BrowserWindow>;

  constructor({ dirs, demo, paths }: Launch) {
    // The service reads the first sessions while Chromium is still starting.
    this.#service = startServiceThread({ dirs, demo, watch: true, hasWindow: true }, (event) =>
      this.#onServiceEvent(event),
    );
    this.#window = app.whenReady().then(() => this.#openWindow());
    this.#attempt(this.#open(paths));
  }

  run(): void {
    lockDown();
    registerPageProtocol();
    // Spares Electron building its default menu.
    Menu.setApplicationMenu(null);
    if (process.platform === "win32") app.setAppUserModelId("app.loopscope");
    app.on("second-instance", (_event, _argv, _cwd, launch) =>
      this.#attempt(this.#takeOver(launch as Launch)),
    );
    app.on("open-file", (event, path) => {
      event.preventDefault();
      this.#attempt(this.#takeOver({ dirs: null, demo: false, paths: [path] }));
    });
    app.once("will-quit", (event) => {
      event.preventDefault();
      void Promise.resolve(this.#service[Symbol.asyncDispose]()).finally(() => app.quit());
    });
  }

  #openWindow(): BrowserWindow {
    const window = openMainWindow();
    routeCalls(window, this.#service, {
      onListening: () => this.#events.connect(window.webContents),
      onDropped: (path) => this.#open([path]),
    });
    installMenus(window, (id) => this.#events.send({ type: "command", id }));
    this.#attempt(this.#service.ask("settings", {}).then(({ theme }) => (nativeTheme.themeSource = theme)));
    return window;
  }

  #onServiceEvent(event: AppEvent): void {
    if (event.type === "settings-changed") nativeTheme.themeSource = event.settings.theme;
    if (event.type === "alert") this.#attempt(this.#notify(event.alert));
    this.#events.send(event);
  }

  async #notify(alert: Alert): Promise<void> {
    const window = await this.#window;
    if (window.isFocused() || !(await this.#service.ask("settings", {})).notifications) return;
    this.#notifications.show(alert, () => {
      bringForward(window);
      this.#events.send({ type: "navigate", key: alert.key, loop: alert.loop });
    });
  }

  async #takeOver({ dirs, demo, paths }: Launch): Promise<void> {
    bringForward(await this.#window);
    if (demo) await this.#service.ask("openDemo", {});
    await this.#open([...(dirs ?? []), ...paths]);
  }

  async #open(paths: string[]): Promise<void> {
    await Promise.all(paths.map((path) => this.#service.openPath(path)));
  }

  /** Work that no call is waiting for shows its failure in the window. */
  #attempt(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.#events.send({ type: "message", text: toProblem(error).message }));
  }
}
