import type { ElectronApplication, Page } from "playwright/test";
import { CHANNELS } from "../../../shared/ipc/channels.ts";

/** Calls the contract as the page itself would, and gives the `Result`. */
export async function callFrom(page: Page, method: string, input: unknown = {}) {
  return JSON.parse(
    await page.evaluate(`window.loopscope.call(${JSON.stringify(method)}, ${JSON.stringify(input)})`),
  );
}

/** Holds back the page's calls of a method until `release`, and counts them. `onlyWith` names a field that must be set. */
export async function holdCalls(app: ElectronApplication, method: string, { onlyWith = "" } = {}) {
  await app.evaluate(
    ({ ipcMain }, [channel, name, field]) => {
      const held = (globalThis[`held ${name}`] = { count: 0, ...Promise.withResolvers() });
      // Electron has no public way to wrap a handler.
      const handle = Reflect.get(ipcMain, "_invokeHandlers").get(channel);
      ipcMain.removeHandler(channel);
      ipcMain.handle(channel, async (event, called, input) => {
        if (called === name && (!field || input[field])) {
          held.count++;
          await held.promise;
        }
        return handle(event, called, input);
      });
    },
    [CHANNELS.call, method, onlyWith],
  );
  return {
    count: () => app.evaluate((_electron, name) => globalThis[`held ${name}`].count, method),
    release: () => app.evaluate((_electron, name) => globalThis[`held ${name}`].resolve(), method),
  };
}
