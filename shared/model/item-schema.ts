import { z } from "zod";

/** Positions, from 0. Loop ids cannot address anything: some formats reuse them. */
export const ItemAddress = z.object({ loop: z.number(), item: z.number() });
export type ItemAddress = z.infer<typeof ItemAddress>;

export const ItemKind = z.enum([
  "prompt",
  "reply",
  "thinking",
  "tool",
  "compaction",
  "notice",
  /** A part of the conversation of a type we don't know, shown raw. */
  "unknown",
  "unreadable",
]);
export type ItemKind = z.infer<typeof ItemKind>;

export const ToolFacts = z.object({
  callId: z.string(),
  /**
   * `background` has answered and still runs. `cancelled` was stopped while it ran, and `refused` before it
   * could. `returned` is a result from a format that doesn't say whether the call worked, and `unrecorded`
   * is a call of which the format keeps no result at all.
   */
  state: z.enum(["pending", "background", "ok", "error", "cancelled", "refused", "returned", "unrecorded"]),
  /** Refused by a permission rule or a hook, not by the person. */
  byRule: z.boolean().optional(),
  /** An error only because a call that was made with it failed. */
  skipped: z.boolean().optional(),
  /** Cancelled, in words that the agent also uses for a refusal. */
  maybeRefused: z.boolean().optional(),
  /** A plan that was refused, in words that the agent also uses when it is approved for a fresh context. */
  maybeApproved: z.boolean().optional(),
  /** When it began to run, where the log tells that apart from when it was called. */
  startedAt: z.number().optional(),
  /** When it answered. */
  endedAt: z.number().optional(),
  /** When it finished, for a call that went on in the background. */
  ranUntil: z.number().optional(),
  exitCode: z.number().optional(),
  /** Files that the call writes, if it works. */
  writes: z.array(z.string()).optional(),
  /** The id of the sub-agent session that this call started. */
  childId: z.string().optional(),
});
export type ToolFacts = z.infer<typeof ToolFacts>;

/** What is known of an item without reading its text. Times are Unix milliseconds. */
export const ItemFacts = z.object({
  kind: ItemKind,
  at: z.number().optional(),
  /** A tool's name, a notice's heading, a guest speaker, an unknown line's type, or why a line is unreadable. */
  label: z.string().optional(),
  /** A reply or thought that was never finished. */
  partial: z.boolean().optional(),
  /** A prompt typed while the agent worked. */
  steering: z.boolean().optional(),
  /** A prompt that a sub-agent got from its parent. A source sets false where its log shows that the person typed it. */
  delegated: z.boolean().optional(),
  /** A notice that reports an error. */
  isError: z.boolean().optional(),
  /** A name that the person gave this place in the agent's own tool. */
  bookmark: z.string().optional(),
  tool: ToolFacts.optional(),
});
export type ItemFacts = z.infer<typeof ItemFacts>;

export const Image = z.object({ mediaType: z.string(), base64: z.string() });
export type Image = z.infer<typeof Image>;

export const Todo = z.object({ text: z.string(), state: z.enum(["open", "active", "done"]) });
export type Todo = z.infer<typeof Todo>;

export const ToolView = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("shell"), command: z.string() }),
  z.object({ kind: z.literal("read"), path: z.string() }),
  z.object({
    kind: z.literal("edit"),
    path: z.string(),
    edits: z.array(z.object({ before: z.string(), after: z.string() })),
  }),
  z.object({ kind: z.literal("write"), path: z.string(), text: z.string() }),
  z.object({ kind: z.literal("patch"), patch: z.string(), paths: z.array(z.string()) }),
  z.object({ kind: z.literal("todo"), todos: z.array(Todo) }),
  z.object({ kind: z.literal("other") }),
]);
export type ToolView = z.infer<typeof ToolView>;

/** An item's content. A tool call has `input`, and its result is a second body. */
export const Body = z.object({
  text: z.string(),
  input: z.unknown().optional(),
  images: z.array(Image).optional(),
  /** What a call does, from a source whose tools have names or arguments of their own. */
  view: ToolView.optional(),
});
export type Body = z.infer<typeof Body>;

export const Item = ItemFacts.extend({
  /** For a tool call, its input as indented JSON. */
  text: z.string(),
  images: z.array(Image).optional(),
  /** One line that says what a tool call did. */
  headline: z.string().optional(),
  view: ToolView.optional(),
  result: z.object({ text: z.string(), images: z.array(Image).optional() }).optional(),
  childKey: z.string().optional(),
  /** The others, for a call that started several sub-agents. */
  moreChildKeys: z.array(z.string()).optional(),
  /** Set when text or images were left out to keep a page small; `wholeItem` has everything. */
  clipped: z.boolean().optional(),
});
export type Item = z.infer<typeof Item>;
