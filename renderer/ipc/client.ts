import type { Input, Method, Output } from "../../shared/ipc/contract.ts";
import type { AppEvent, Bridge } from "../../shared/ipc/events.ts";
import { type Result, unwrap } from "../../shared/problem.ts";
import { browserBridge } from "./browser-bridge.ts";

declare global {
  interface Window {
    /** Set by the preload script; a page served to a browser has none. */
    loopscope?: Bridge & { desktop: true; openDropped: (file: File) => unknown };
  }
}

export const isDesktop = window.loopscope?.desktop === true;

const bridge = window.loopscope ?? browserBridge();

/** Rejects with a `ProblemError` when the call is refused or fails. */
export async function call<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
  return unwrap(JSON.parse(await bridge.call(method, input)) as Result<Output<M>>);
}

const listeners = new Set<(event: AppEvent) => void>();
bridge.listen((json) => {
  const event = JSON.parse(json) as AppEvent;
  for (const listener of listeners) listener(event);
});

/** Returns the function that unsubscribes. */
export function onEvent<T extends AppEvent["type"]>(
  type: T,
  handle: (event: Extract<AppEvent, { type: T }>) => void,
): () => void {
  const listener = (event: AppEvent): void => {
    if (event.type === type) handle(event as Extract<AppEvent, { type: T }>);
  };
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
