import type { Root } from "hast";

/** Work whose cost hostile text can blow up, and which therefore runs in a worker with a time limit. */
export type Job =
  | { kind: "markdown"; text: string }
  | { kind: "terminal"; text: string }
  | { kind: "code"; text: string; language: string }
  /** Answered with one text node that holds the lines of a unified diff. */
  | { kind: "diff"; before: string; text: string };

/** Null means that the text is best shown as it is. */
export type WorkerMessage = "ready" | { tree: Root | null };
