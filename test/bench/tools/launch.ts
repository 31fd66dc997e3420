import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright";
import { PACKAGE_ROOT } from "../../../electron/files/package-root.ts";
import { findElectron } from "../../../electron/runtime/find-electron.ts";
import { ROOT_SWITCHES } from "../../../scripts/set-up/checkout.js";
import { scratchEnv } from "../../support/scratch.ts";

export const EMPTY_WINDOW = join(import.meta.dirname, "empty-window.cjs");
export const LOOPSCOPE = PACKAGE_ROOT;

/** In a page: resolves to the time of the first frame that shows such an element. */
export function whenShown([selector, text]: string[]) {
  return new Promise<number>((resolve) => {
    const observer = new MutationObserver(check);
    function check() {
      if (![...document.querySelectorAll(selector!)].some((element) => element.textContent.includes(text!)))
        return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.timeOrigin + performance.now()));
    }
    observer.observe(document, { childList: true, subtree: true, characterData: true });
    check();
  });
}

export const now = () => performance.timeOrigin + performance.now();

/** Starts an app untouched by any test driver, which would slow its launch, and looks in through its debugging port. */
export async function launch(
  app: string,
  args: string[],
  home: string,
  shown: [selector: string, text: string],
) {
  const electron = await findElectron();
  const startedAt = now();
  const child = spawn(
    electron,
    [app, ...ROOT_SWITCHES, "--remote-debugging-port=0", "--inspect=0", ...args],
    { env: scratchEnv(home), stdio: ["ignore", "ignore", "pipe"] },
  );
  const addresses = new Map<string, string>();
  const listening = Promise.withResolvers<string>();
  createInterface(child.stderr).on("line", (line) => {
    const [, name, url] = /^(DevTools|Debugger) listening on (\S+)/.exec(line) ?? [];
    if (name && url && !addresses.has(name)) addresses.set(name, url);
    if (name === "DevTools") listening.resolve(`http://${new URL(url!).host}`);
  });
  const origin = await listening.promise;
  const inPage = async (expression: string) => {
    for (;;) {
      const targets = await (await fetch(`${origin}/json`)).json();
      const page = targets.find((target) => target.type === "page" && target.url !== "");
      const value = page && (await evaluate(page.webSocketDebuggerUrl, expression));
      if (value !== undefined) return value;
      await sleep(10);
    }
  };
  const shownAt: number = await inPage(`(${whenShown.toString()})(${JSON.stringify(shown)})`);
  return {
    pid: child.pid!,
    startedAt,
    launchMs: shownAt - startedAt,
    inPage,
    inMain: (expression: string) => evaluate(addresses.get("Debugger")!, expression),
    page: async () => (await chromium.connectOverCDP(origin)).contexts()[0]!.pages()[0]!,
    async [Symbol.asyncDispose]() {
      child.kill();
      await once(child, "exit");
    },
  };
}
export type Launched = Awaited<ReturnType<typeof launch>>;

/** Undefined when the page was replaced meanwhile. */
async function evaluate(url: string, expression: string) {
  const socket = new WebSocket(url);
  await once(socket, "open");
  socket.send(
    JSON.stringify({
      id: 1,
      method: "Runtime.evaluate",
      params: { expression, awaitPromise: true, returnByValue: true },
    }),
  );
  const [{ data }] = await once(socket, "message");
  socket.close();
  const { result } = JSON.parse(data);
  if (result?.exceptionDetails) throw new Error(result.exceptionDetails.exception.description);
  return result?.result.value;
}
