import type { LiveAgent, Need } from "../../../shared/model/inbox.ts";
import type { Item } from "../../../shared/model/item.ts";
import { codeSpan, commandLine } from "../../../shared/text/code-span.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { headlineInProject } from "../../../shared/text/headline-in-project.ts";
import { pathEnd } from "../../../shared/text/path-end.ts";
import { pathsOf } from "../../../shared/text/view-paths.ts";
import { findingsOf } from "../../catalog/session/findings.ts";
import { wholeItem } from "../../catalog/session/items.ts";
import type { OpenSession } from "../../catalog/session/open-session.ts";
import { failingCall } from "../../catalog/session/repeated-call.ts";
import { outcomesOf } from "../../catalog/session/session.ts";
import { asObject, asString } from "../../files/json-value.ts";
import { questionsOfCall } from "../../sources/transcript/question-call.ts";
import { isQuestionTool } from "../../sources/transcript/tool-view.ts";
import type { OutlineItem } from "../../stores/outline.ts";
import { lastWordsOf } from "./question.ts";

const MAX_CALL_CHARS = 120;
const MAX_PATH_CHARS = 40;

type Wording = Pick<Need, "action" | "detail">;

/** All that a running session's own log says. The clock and its relatives decide what need follows. */
export type LiveFacts = Omit<LiveAgent, "need"> & {
  lastActivityAt: number;
  /** The first call of the latest turn that has not answered. */
  open?: { item: number; at?: number; named: string; asks: boolean; ifWaiting: Wording };
  failing?: Need;
};

export function liveFactsOf(session: OpenSession): LiveFacts | null {
  const index = outcomesOf(session.listed).findLastIndex(({ status }) => status === "running");
  const loop = session.outline.loops[index];
  if (!loop) return null;
  const { key, updatedAt, project } = session.summary;
  using bodies = session.openBodies();
  const load = (outlined: OutlineItem): Item => {
    const item = wholeItem(session, bodies, outlined);
    const { view, headline = "" } = item;
    const whole = view?.kind === "shell" ? commandLine(view.command) : headline;
    return { ...item, headline: excerpt(headlineInProject(project, whole), 200) };
  };
  const turnStart = loop.turns.findLast(({ item }) => item < loop.items.length)?.item ?? 0;
  const position = loop.items.findIndex(({ tool }, item) => item >= turnStart && tool?.state === "pending");
  const pending = loop.items[position];
  const call = pending && load(pending);
  const reply = loop.items.findLast(({ kind }) => kind === "reply");
  const lastItem = loop.items.at(-1);
  const failing = failingCall(loop, bodies);
  return {
    key,
    loop: index,
    call: call
      ? { name: call.label ?? "", headline: subjectOf(call), since: call.tool?.startedAt ?? call.at }
      : null,
    trouble: lastItem?.isError ? (lastItem.label ?? null) : null,
    lastWords: reply ? lastWordsOf(bodies.body(reply.content).text) : null,
    contextTokens: session.loop(index)?.contextTokens ?? null,
    contextWindowTokens: loop.contextWindowTokens ?? null,
    findings: findingsOf(loop, bodies),
    lastActivityAt: Math.max(updatedAt, loop.heartbeats?.at(-1) ?? 0),
    open: call && {
      item: position,
      at: call.at,
      named: named(call),
      asks: isQuestionTool(call.label ?? ""),
      ifWaiting: waitWording(call, bodies.body(pending.content).input),
    },
    failing: failing && {
      kind: "stuck",
      event: `failing ${failing.checksum}`,
      action: "Step in",
      detail: `${named(load(failing.last))} failed ${failing.count} times`,
      loop: index,
      item: loop.items.lastIndexOf(failing.last),
      at: failing.last.tool?.endedAt ?? failing.last.at ?? updatedAt,
    },
  };
}

/** A row has little room, and a path that is cut there loses the file's name. */
function subjectOf({ view, headline = "" }: Item): string {
  const paths = pathsOf(view);
  if (paths.length === 0 || headline.length <= MAX_PATH_CHARS) return headline;
  return excerpt(paths.map((path) => pathEnd(path)).join(", "), MAX_CALL_CHARS);
}

function waitWording(call: Item, input: unknown): Wording {
  const name = call.label ?? "";
  const fields = asObject(input);
  const question = questionsOfCall(input);
  if (isQuestionTool(name) && question) return { action: "Answer", detail: question };
  if (name === "ExitPlanMode")
    return {
      action: "Review the plan",
      detail: excerpt(asString(fields.plan)?.replace(/^[#\s]+/, "") ?? "it is ready"),
    };
  const verbs: Partial<Record<string, string>> = {
    shell: "run",
    read: "read",
    edit: "edit",
    patch: "edit",
    write: "write",
  };
  const verb = verbs[call.view?.kind ?? ""];
  const what = verb ? `${verb} ${codeSpan(call.headline ?? "", MAX_CALL_CHARS)}` : `call ${named(call)}`;
  return { action: "Allow or refuse", detail: what };
}

function named({ label = "a tool", headline = "", view }: Item): string {
  return codeSpan(view?.kind === "shell" ? headline : `${label} ${headline}`.trim(), MAX_CALL_CHARS);
}
