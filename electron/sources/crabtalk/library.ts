// The public `loopscope/crabtalk` entry.

export { ProblemError } from "../../../shared/problem.ts";
export type { Meta } from "./meta.ts";
export { slugOf } from "./names.ts";
export type { Archive, Context } from "./reading/context.ts";
export { Session } from "./session.ts";
export type { HistoryEntry, Message, ToolCall } from "./writing/message-lines.ts";
