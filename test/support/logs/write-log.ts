import { join } from "node:path";
import { currentHost } from "../../../electron/files/host.ts";
import { sourceNamed } from "../../../electron/sources/registry.ts";
import { readOutlines } from "../read-outlines.ts";
import { scratchDir, writeLog } from "../scratch.ts";

export const START_MS = Date.UTC(2026, 0, 5, 9);
export const timeAt = (seconds: number) => new Date(START_MS + seconds * 1000).toISOString();
export const PIXEL = "iVBORw0KGgo=";

export const scratchLog = (lines: object[], name = "session.jsonl", root = scratchDir()) =>
  writeLog(join(root, name), ...lines);

/** A file's main session, with what a source needs in order to answer for it. */
export async function openLogAt(path: string, host = currentHost()) {
  const [outline, ...inline] = await readOutlines(path);
  const source = sourceNamed(outline.sourceName);
  const header = source.side?.apply({ path, header: outline.header, host }) ?? outline.header;
  return {
    ...outline,
    header,
    inline,
    source,
    path,
    target: { path, header, host, outline, running: false },
    endings: outline.loops.map((loop) => loop.ending?.kind ?? "open"),
    /** One string for each item, by loop. */
    shown: outline.loops.map((loop) =>
      loop.items.map((item) => `${item.kind}: ${item.text || item.label || ""}`),
    ),
  };
}

export const openLines = (lines: object[], name?: string) => openLogAt(scratchLog(lines, name));
