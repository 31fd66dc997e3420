import type { Span } from "../../../shared/model/inspection.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { formatCount } from "../../../shared/text/format-count.ts";
import { pathEnd } from "../../../shared/text/path-end.ts";
import { shortToolName } from "../../../shared/text/tool-name.ts";
import { pathsOf } from "../../../shared/text/view-paths.ts";
import type { OpenSession } from "../../catalog/session/open-session.ts";
import { asObject, asString } from "../../files/json-value.ts";
import { viewOfCall } from "../../sources/transcript/tool-view.ts";
import type { BodyLoader } from "../../stores/body-loader.ts";
import type { OutlineItem, OutlineLoop } from "../../stores/outline.ts";
import { inParts } from "./in-parts.ts";

const MAX_SPANS = 80;
const MAX_GROUPS = 10;
const SUBJECT_CHARS = 120;
/** What many commands start with: a change of folder, variables, and comments. */
const SHELL_SETUP = /^(?:\s*(?:cd [^&;\n]{1,999}(?:&&|;|\n)|env |\w+=[^\s"'`(]{0,999} |#.{0,999}\n)){1,9}/;
const GIT_IN_FOLDER = /^git -C (?:"[^"]{1,999}"|\S{1,999}) /;

/** Turns and calls in order. The end of a loop explains the most, so a long one has its start grouped. */
export function timelineOf(session: OpenSession, bodies: BodyLoader, { items, turns }: OutlineLoop): Span[] {
  const spans: Span[] = turns.map(({ item, at, endedAt }, index) => ({
    kind: "turn",
    item,
    label: `Turn ${index + 1}`,
    at,
    endedAt,
  }));
  items.forEach((call, item) => {
    if (!call.tool) return;
    const tool = { ...call.tool, writes: undefined };
    const kind = tool.childId || session.childKeysOf(call).length > 0 ? "sub-agent" : "tool";
    spans.push({
      kind,
      item,
      label: call.label ?? "tool",
      at: tool.startedAt ?? call.at,
      endedAt: tool.endedAt,
      tool,
    });
  });
  // The sort is stable, so a turn stays ahead of the call that it made.
  spans.sort((a, b) => a.item - b.item);
  startTurnsEarlier(spans, items);

  const groupedCount = spans.length > MAX_SPANS ? spans.length - (MAX_SPANS - MAX_GROUPS) : 0;
  return [
    ...inParts(spans.slice(0, groupedCount), MAX_GROUPS).map(groupOf),
    ...spans.slice(groupedCount).map((span) => ({
      ...span,
      label: excerpt(span.label, 60),
      // A call that goes to the background returns at once, and its work ends later.
      endedAt: span.tool?.state === "background" ? undefined : (span.tool?.ranUntil ?? span.endedAt),
      subject: span.tool && subjectOf(bodies, items[span.item]),
    })),
  ];
}

function subjectOf(bodies: BodyLoader, call: OutlineItem | undefined): string | undefined {
  if (!call) return undefined;
  const body = bodies.body(call.content);
  const view = viewOfCall(call.label ?? "", body);
  if (view.kind === "shell")
    return excerpt(view.command.replace(SHELL_SETUP, "").replace(GIT_IN_FOLDER, "git "), SUBJECT_CHARS);
  const paths = pathsOf(view);
  if (paths.length > 0)
    return excerpt(`${view.kind} ${paths.map((path) => pathEnd(path)).join(", ")}`, SUBJECT_CHARS);
  const input = asObject(body.input);
  // What a search, a fetch or a skill is about comes first in its input.
  const first = Object.values(input).map(asString).find(Boolean);
  const subject = asString(input.description) || (first && `${shortToolName(call.label ?? "")} ${first}`);
  return subject && excerpt(subject, SUBJECT_CHARS);
}

/** Most logs date a turn by its first output, but the model was at work from the moment it had its input. */
function startTurnsEarlier(spans: Span[], items: OutlineItem[]): void {
  let inputAt: number | undefined;
  let position = 0;
  for (const turn of spans.filter(({ kind }) => kind === "turn")) {
    for (const { kind, at, tool } of items.slice(position, turn.item)) {
      const doneAt = kind === "notice" || kind === "unknown" ? undefined : (tool?.endedAt ?? at);
      if (doneAt !== undefined) inputAt = Math.max(inputAt ?? doneAt, doneAt);
    }
    position = turn.item;
    if (turn.at === undefined || inputAt === undefined || inputAt >= turn.at) continue;
    turn.endedAt ??= turn.at;
    turn.at = inputAt;
  }
}

function groupOf(spans: Span[]): Span {
  const lastTimed = spans.findLast((span) => span.endedAt ?? span.at);
  return {
    kind: "group",
    item: spans[0]?.item ?? 0,
    label: formatCount(spans.length, "step"),
    at: spans.find((span) => span.at)?.at,
    endedAt: lastTimed?.endedAt ?? lastTimed?.at,
  };
}
