import { cloneElement, type ComponentType, createElement, type ReactElement } from "react";
import { flushSync } from "react-dom";
import { create } from "zustand";
import { attempt } from "./toasts.ts";

/** The one dialog, palette or menu that is open. */
export const useOverlay = create<{ overlay: ReactElement | null }>(() => ({ overlay: null }));

let shownCount = 0;

export function showOverlay(overlay: ReactElement): void {
  useOverlay.setState({ overlay: cloneElement(overlay, { key: ++shownCount }) });
}

/** Shows a module's default export once it has loaded. */
export function showDialog<Props extends object>(
  module: Promise<{ default: ComponentType<Props> }>,
  props: Props,
): void {
  attempt(async () => showOverlay(createElement((await module).default, props)));
}

/** The focus is back where it was by the time this returns, so the caller can move it on. */
export function closeOverlay(): void {
  flushSync(() => useOverlay.setState({ overlay: null }));
}
