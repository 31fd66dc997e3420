import { onTestFinished } from "vitest";
import { hostOf } from "../../electron/files/host.ts";
import { createService } from "../../electron/service/service.ts";
import { unwrap } from "../../shared/problem.ts";
import { scratchDir } from "./scratch.ts";

/** The service over these folders, in this thread, called as the window calls it. */
export async function openService(
  dirs: string[] | null,
  { watch = false, home = scratchDir(), ready = true } = {},
) {
  const events: { type: string; [field: string]: unknown }[] = [];
  const host = hostOf(process.platform, {}, home);
  const service = createService({ dirs, demo: false, watch }, host, (event) => events.push(event));
  const resources = new AsyncDisposableStack();
  resources.use(service);
  onTestFinished(() => resources.disposeAsync());
  if (ready) await service.ready;
  const ask = async (method: string, input = {}) =>
    unwrap(JSON.parse(await service.call(method, input))) as never;
  return { ...service, ask, events, host, home, close: () => resources.disposeAsync() };
}

export const SOON = { timeout: 20_000, interval: 20 };
