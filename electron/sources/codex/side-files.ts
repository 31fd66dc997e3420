import { join } from "node:path";
import { asObject, asString, parseJsonOrUndefined } from "../../files/json-value.ts";
import { sideFileReader } from "../../stores/side-file.ts";
import type { Header } from "../../stores/outline.ts";
import type { SessionPlace } from "../source.ts";
import { rootOf } from "./layout.ts";

// Codex has the names in SQLite too, but even a read-only connection would create files beside that.
const readNames = sideFileReader((text) => {
  const renames = text.split("\n").map((line) => asObject(parseJsonOrUndefined(line)));
  return new Map(renames.map((rename) => [rename.id, asString(rename.thread_name)?.trim()]));
});

export function sidePaths({ path }: SessionPlace): string[] {
  const root = rootOf(path);
  return root === undefined ? [] : [join(root, "session_index.jsonl")];
}

export function applySideFiles(place: SessionPlace): Header {
  return { ...place.header, title: nameOf(place) || place.header.title };
}

export function ownLines(place: SessionPlace): string {
  const name = nameOf(place);
  return name === undefined ? "" : `${JSON.stringify({ id: place.header.id, thread_name: name })}\n`;
}

function nameOf(place: SessionPlace): string | undefined {
  const [index] = sidePaths(place);
  return index === undefined ? undefined : readNames(index)?.get(place.header.id);
}
