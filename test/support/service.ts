import { expect, onTestFinished } from "vitest";
import { hostOf } from "../../electron/files/host.ts";
import { createService } from "../../electron/service/service.ts";
import { serviceContract } from "../../shared/ipc/contract.ts";
import * as model from "../../shared/model/schemas.ts";
import { unwrap } from "../../shared/problem.ts";
import { scratchDir } from "./scratch.ts";

/** The service over these folders, in this thread, called as the window calls it. */
export async function openService(
  dirs: string[] | null,
  { watch = false, home = scratchDir(), ready = true, hasWindow = false } = {},
) {
  const events: { type: string; [field: string]: unknown }[] = [];
  const host = hostOf(process.platform, {}, home);
  const service = createService({ dirs, demo: false, watch, hasWindow }, host, (event) => events.push(event));
  const resources = new AsyncDisposableStack();
  resources.use(service);
  onTestFinished(() => resources.disposeAsync());
  if (ready) await service.ready;
  const ask = (method: string, input = {}, clientId?: number) => askChecked(service, method, input, clientId);
  return { ...service, ask, events, host, home, close: () => resources.disposeAsync() };
}

export const SOON = { timeout: 20_000, interval: 20 };

/** Holds every answer to its description in the contract. A field that is not described would be stripped. */
export async function askChecked(service, method: string, input: object, clientId?: number) {
  const answer = unwrap(JSON.parse(JSON.stringify(await service.call(method, input, clientId))));
  expect(serviceContract[method].output(model).parse(answer)).toEqual(answer);
  return answer as never;
}
