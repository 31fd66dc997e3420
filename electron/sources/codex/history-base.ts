import { existsSync } from "node:fs";
import { MAX_LINE_BYTES } from "../../../shared/limits.ts";
import { asCount } from "../../files/as-count.ts";
import { findLineEnd } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject, parseJsonOrUndefined } from "../../files/json-value.ts";
import { openLog } from "../../files/log-bytes.ts";
import type { Beginning, SessionPlace } from "../source.ts";
import { findRollout } from "./layout.ts";
import { unwrap } from "./line-types.ts";

/** The rollouts that hold the start of a forked or reverted thread. */
export function inheritedRollouts({ path, header }: SessionPlace): Beginning[] {
  if (!header.own?.inheritsHistory || !existsSync(path)) return [];
  const chain = new Map<string, Beginning>([[path, { path }]]);
  for (const file of chain.keys()) {
    const base = historyBaseOf(file);
    if (base && !chain.has(base.path)) chain.set(base.path, base);
  }
  return [...chain.values()].slice(1);
}

function historyBaseOf(path: string): Beginning | undefined {
  const base = asObject(metaOf(path).history_base);
  const id = asString(base.thread_id);
  const found = id && findRollout(id, path);
  return found ? { path: found, endBytes: asCount(base.end_byte_offset) } : undefined;
}

function metaOf(path: string): JsonObject {
  using log = openLog(path);
  for (let offsetBytes = 0; offsetBytes < log.sizeBytes;) {
    const end = findLineEnd(log, offsetBytes);
    const bytes = log.read({ offsetBytes, lengthBytes: Math.min(end - offsetBytes, MAX_LINE_BYTES) });
    const { type, payload } = unwrap(asObject(parseJsonOrUndefined(new TextDecoder().decode(bytes))));
    if (type === "session_meta") return payload;
    offsetBytes = end + 1;
  }
  return {};
}
