import { basename, dirname, join } from "node:path";
import {
  asArray,
  asObject,
  asString,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import { namesIn, sideFileReader } from "../../../stores/side-file.ts";
import type { SessionPlace } from "../../source.ts";

// Early versions write a sub-agent beside its parent and under its id, as they do the chat after a `/clear`.

/** The minute in which a chat began, and the start of its id. */
const NAME = /^session-\d{4}-\d\d-\d\dT\d\d-\d\d(-[^.]+\.json)/;

const readSpan = sideFileReader((text) => {
  const { sessionId, messages } = asObject(parseJsonOrUndefined(text));
  return { sessionId, endedAt: asTime(asObject(asArray(messages).at(-1)).timestamp) };
});

/** A sub-agent that has an id of its own is named by it. */
export function isNamedLikeSession(path: string): boolean {
  return NAME.test(basename(path));
}

/** An earlier file of the same session that went on after this one began. A chat that was cleared never does. */
export function nameOfParent(path: string, { sessionId, startTime }: JsonObject): string | undefined {
  const [folder, own] = [dirname(path), basename(path)];
  const [ending, startedAt] = [NAME.exec(own)?.[1], asTime(startTime)];
  if (ending === undefined || startedAt === undefined) return undefined;
  const earlier = namesIn(folder)?.filter((name) => name < own && NAME.exec(name)?.[1] === ending);
  return earlier?.sort().find((name) => {
    const other = readSpan(join(folder, name));
    return other?.sessionId === sessionId && (other?.endedAt ?? 0) > startedAt;
  });
}

/** Without it, a copy of the sub-agent would not show as one. */
export function parentFiles({ path, header }: SessionPlace): string[] {
  const name = asString(header.own?.parentName);
  return name ? [join(dirname(path), name)] : [];
}
