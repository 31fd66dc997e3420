import { onEvent } from "../ipc/client.ts";
import { goBack, goForward, select } from "../store/selection.ts";
import { showToast } from "../ui/toasts.ts";

const MOUSE_BACK = 3;
const MOUSE_FORWARD = 4;

/** Obeys what comes from outside the page: notifications, opened files and the mouse's side buttons. */
export function followDesktop(): void {
  onEvent("navigate", ({ key, loop }) => select({ key, loop }));
  onEvent("message", ({ text }) => showToast({ text }));
  window.addEventListener("mouseup", (event) => {
    if (event.button !== MOUSE_BACK && event.button !== MOUSE_FORWARD) return;
    event.preventDefault();
    (event.button === MOUSE_BACK ? goBack : goForward)();
  });
}
