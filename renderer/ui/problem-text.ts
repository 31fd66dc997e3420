import type { Problem } from "../../shared/problem.ts";
import { inert } from "../../shared/text/inert.ts";

/** What happened and what to do about it. Either may quote a file's name or a session's text. */
export function problemText({ message, remedy }: Problem): string {
  return inert(remedy ? `${message} ${remedy}` : message);
}
