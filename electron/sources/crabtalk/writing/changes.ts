import type { Change } from "../../editing.ts";
import type { Shape } from "../line-shapes.ts";
import { isFolderSession, META_FILE, readMeta } from "../meta.ts";
import { EXTENSION, idOf, titledName } from "../names.ts";
import { metaSplices } from "./meta-splices.ts";

const MARKER_TITLE_BYTES = 60;

export type Rewrite = Extract<Change, { kind: "rewrite" }>;

/** A new title, and with it the slug in a file's name. crabtalk never renames a folder. */
export function titleChange(
  path: string,
  title: string,
  otherFields: Record<string, string | number> = {},
): Rewrite {
  const line = readMeta(path);
  const splices = metaSplices(line, { ...otherFields, title });
  if (isFolderSession(path)) return { kind: "rewrite", splices, file: META_FILE };
  if (!path.endsWith(EXTENSION)) return { kind: "rewrite", splices };
  return { kind: "rewrite", splices, renameTo: titledName(idOf(path, line.meta), title) };
}

export function markerLine(summary: string, shape: Shape): string {
  const compact = summary.toWellFormed();
  const details = shape === "entry" ? { title: markerTitle(compact), archived_at: timeNow() } : {};
  return `${JSON.stringify({ compact, ...details })}\n`;
}

export function timeNow(): string {
  return new Date().toISOString().replace("Z", "+00:00");
}

/** The first sentence, cut to whole characters. */
function markerTitle(summary: string): string {
  const sentence = /^[^.!?]*[.!?]?/.exec(summary)?.[0] ?? "";
  const { read } = new TextEncoder().encodeInto(sentence, new Uint8Array(MARKER_TITLE_BYTES));
  return sentence.slice(0, read).trim();
}
