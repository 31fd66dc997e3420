import { basename, dirname, join } from "node:path";
import {
  asArray,
  asObject,
  asString,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import type { Ending } from "../../../stores/outline.ts";
import { namesIn, sideFileReader } from "../../../stores/side-file.ts";
import type { SessionPlace } from "../../source.ts";
import { pathsIn } from "../paths-in.ts";
import { resultBody } from "./calls.ts";
import { callsOf } from "./messages.ts";
import { partsOf } from "./parts.ts";

// Early versions write a sub-agent beside its parent and under its id, as they do the chat after a `/clear`.

/** The minute in which a chat began, and the start of its id. */
const NAME = /^session-\d{4}-\d\d-\d\dT\d\d-\d\d(-[^.]+\.json)/;

const REPORT = /^Subagent '.+' finished\.\nTermination Reason: (\w+)/;
const ENDINGS = new Map<unknown, Ending>([
  ["GOAL", { kind: "completed" }],
  ["ABORTED", { kind: "cancelled" }],
  ["MAX_TURNS", { kind: "limit", detail: "it used up its turns" }],
  ["TIMEOUT", { kind: "limit", detail: "it ran out of time" }],
]);

/** A call's result that says how a sub-agent ended. Qwen logs none. */
type Report = { callId?: string; at: number; ending?: Ending };

const readChat = sideFileReader((text) => {
  const chat = asObject(parseJsonOrUndefined(text));
  const calls = asArray(chat.messages).flatMap((message) => callsOf(asObject(message)));
  return { sessionId: chat.sessionId, endedAt: endOf(chat), reports: calls.flatMap(reportIn) };
});

/** A sub-agent that has an id of its own is named by it. */
export function isNamedLikeSession(path: string): boolean {
  return NAME.test(basename(path));
}

/** An earlier file of the same session that went on after this one began. A chat that was cleared never does. */
export function parentOf(path: string, chat: JsonObject): { name: string; report?: Report } | undefined {
  const [folder, own] = [dirname(path), basename(path)];
  const [suffix, startedAt] = [NAME.exec(own)?.[1], asTime(chat.startTime)];
  if (suffix === undefined || startedAt === undefined || chat.kind === "main") return undefined;
  const earlier = namesIn(folder)?.filter((name) => name < own && NAME.exec(name)?.[1] === suffix);
  for (const name of earlier?.sort() ?? []) {
    const other = readChat(join(folder, name));
    if (!other || other.sessionId !== chat.sessionId || other.endedAt <= startedAt) continue;
    const [next, after] = other.reports.filter(({ at }) => at >= startedAt);
    // Calls that ran side by side end together, and nothing tells whose is whose.
    return { name, report: next?.at === after?.at || (next?.at ?? 0) < endOf(chat) ? undefined : next };
  }
  return undefined;
}

/** The other files of its session, among which are its sub-agents. */
export function filesOfSameChat(path: string): string[] {
  const suffix = NAME.exec(basename(path))?.[1];
  return suffix === undefined ? [] : pathsIn(dirname(path), (name) => NAME.exec(name)?.[1] === suffix);
}

/** Without it, a copy of the sub-agent would not show as one. */
export function parentFiles({ path, header }: SessionPlace): string[] {
  const name = asString(header.own?.parentName);
  return name ? [join(dirname(path), name)] : [];
}

function endOf({ messages }: JsonObject): number {
  return asTime(asObject(asArray(messages).at(-1)).timestamp) ?? 0;
}

function reportIn({ id, timestamp, result }: JsonObject): Report[] {
  const [reason, at] = [REPORT.exec(resultBody(partsOf(result)).text)?.[1], asTime(timestamp)];
  return reason && at ? [{ callId: asString(id), at, ending: ENDINGS.get(reason) }] : [];
}
