import { call } from "../ipc/client.ts";
import { attempt, showToast, type Toast } from "../ui/toasts.ts";

export function undoEdit(key: string): void {
  attempt(async () => showToast({ topic: key, text: (await call("undo", { key })).message }));
}

/** A session has one such toast at a time, since its Undo takes back the session's latest edit. */
export function confirmEdit(key: string, words: Pick<Toast, "text" | "detail">): void {
  showToast({ ...words, topic: key, action: { label: "Undo", run: () => undoEdit(key) } });
}
