import { randomBytes, randomUUID } from "node:crypto";
import { dirname, join, resolve } from "node:path";
import type { JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { type Link, type Noted, pathTo, pickLines, withoutRepeats } from "../../stores/pick-lines.ts";
import { missingHeaderReason } from "../editing.ts";
import { type Forking, loopIsGone } from "../forking.ts";
import { titleEntry } from "./editing.ts";

type Note = Link & { role: unknown };

const EXTENSION_ROLES = new Set<unknown>(["custom_message", "custom", "hookMessage"]);

export const forking: Forking = {
  kind: "file",
  refusal: ({ header }) => (header.own?.version ? null : missingHeaderReason("pi")),
  async plan({ path, header }, before, title) {
    const id = randomUUID();
    const timestamp = new Date().toISOString();
    const [first, ...earlier] = await pickLines(path, noteOf, (notes) =>
      headerAndPath(notes, before.id, path),
    );
    const named = title ? [titleEntry(title, { timestamp })] : [];
    const entries: JsonObject[] = [...earlier, ...named];
    return {
      id,
      path: join(dirname(path), `${timestamp.replace(/[:.]/g, "-")}_${id}.jsonl`),
      entries: [
        { ...first, id, timestamp, parentSession: resolve(path) },
        ...(header.own?.version === 1 ? entries : chained(entries)),
      ],
    };
  },
};

function noteOf({ value, number }: JsonLine): Note {
  return {
    id: asString(value.id) ?? `line-${number}`,
    parentId: value.parentId === null ? null : asString(value.parentId),
    role: asObject(value.message).role ?? value.type,
  };
}

function headerAndPath(notes: Noted<Note>[], loopId: string, path: string): Noted<Note>[] {
  const header = notes.find(({ role }) => role === "session");
  const chain = pathTo(withoutRepeats(notes.filter(({ role }) => role !== "session")), loopId);
  const opener = chain.pop();
  if (!header || opener?.id !== loopId) throw loopIsGone(path);
  // A loop that opens with a reply was prompted by the extension's messages above it.
  while (opener.role === "assistant" && EXTENSION_ROLES.has(chain.at(-1)?.role)) chain.pop();
  return [header, ...chain];
}

/** pi loads nothing from before an entry whose parent it lacks. */
function chained(entries: JsonObject[]): JsonObject[] {
  const ids = entries.map(({ id }) => id ?? randomBytes(4).toString("hex"));
  return entries.map((entry, index) => ({ ...entry, id: ids[index], parentId: ids[index - 1] ?? null }));
}
