// The public `loopscope/recorder` entry.
export { type AgentEvent, type ContinuationKind, type LoopConfig, parseEvent } from "./format/events.ts";
export type { ExactNumber } from "./format/exact-json.ts";
export type { AgentMessage, Content, Message, Usage } from "./format/messages.ts";
export type { CompactionBlock, LoopRecord, Session, Turn } from "./format/session.ts";
export type { SessionRecorderConfig } from "./recorder-config.ts";
export { SessionRecorder } from "./session-recorder.ts";
export { loadSession, saveSession } from "./storage/session-store.ts";
