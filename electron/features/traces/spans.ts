import { hostname } from "node:os";
import { runMsOf } from "../../../shared/model/item.ts";
import type { SpanFacts, TraceOrigin } from "../../../shared/ipc/methods/traces.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { pathEnd } from "../../../shared/text/path-end.ts";
import { isAbsolute } from "../../catalog/changes/places.ts";
import { addCallAt, CALL, fieldOf } from "../../catalog/facts/calls.ts";
import { itemsOf, type OpenSession } from "../../catalog/session/open-session.ts";
import { outcomeOf } from "../../catalog/session/outcome.ts";
import { hashOfText } from "../../catalog/session/repeats.ts";
import type { Session } from "../../catalog/session/session.ts";
import { uptimeOf } from "../../catalog/session/uptime.ts";
import { loopBegunBy, modelOfCall, type OwnWork } from "../../catalog/usage/own-work.ts";
import { costOf, noSpend, type Prices, wasBilled } from "../../catalog/usage/spend.ts";
import { maskText } from "../../masking/mask.ts";
import type { OutlineItem } from "../../stores/outline.ts";
import type { Finished, Trace } from "./finished.ts";
import { counter, rootIdOf, spanIdOf } from "./ids.ts";

/** `open` and `work` are of the same version of the session. */
export type Reading = { open: OpenSession; work: OwnWork; finished: Finished; prices: Prices };

/** A span without text, and the items that its text would come from. */
export type Span = { facts: SpanFacts; loop: number; items: OutlineItem[] };

/** The loop's own span comes last, so that a store which has it has the whole trace. */
export function spansOf(reading: Reading, trace: Trace): Span[] {
  if (trace.loop >= 0)
    return [...modelSpansOf(reading, trace), ...toolSpansOf(reading, trace), loopSpanOf(reading, trace)];
  return trace.calls.map((position) => ({
    facts: billedCall(reading, trace, position, 0),
    loop: trace.loop,
    items: [],
  }));
}

export function originOf({ source, header, summary }: Session): TraceOrigin {
  // What stands in for a folder that is not known may spell its whole path, as Cursor's slug does.
  const folder = summary.repository && isAbsolute(summary.repository) ? summary.repository : undefined;
  const repository = header.remote ?? folder;
  return {
    machine: hostname(),
    source: source.name,
    sessionId: header.copyOfId ?? header.id,
    agent: asName(header.agent),
    repository: repository && pathEnd(repository),
    remote: header.remote,
    branch: asName(summary.branch && maskText(summary.branch)),
  };
}

function loopSpanOf({ open, work: { session }, finished }: Reading, trace: Trace): Span {
  const { loop, startedAt, endedAt } = trace;
  const { items = [], turns = [] } = open.outline.loops[loop] ?? {};
  const logged = session.digest.loops[loop] ?? {};
  const { status, cause } = outcomeOf(logged, session.writer);
  const { workedMs } = uptimeOf([logged]);
  const parent = finished.work.get(session.summary.parentKey ?? "")?.session;
  const facts: SpanFacts = {
    kind: "loop",
    id: rootIdOf(trace.id),
    startedAt,
    endedAt,
    link: parent && linkTo(finished, parent, loopBegunBy(parent, startedAt)),
    number: loop + 1,
    status,
    cause: cause?.kind,
    inferred: cause?.inferred,
    model: asName(turns[0]?.model),
    uptimeSecs: workedMs === null ? undefined : workedMs / 1000,
  };
  return { facts, loop, items };
}

/** Figures come from the rows that totals are made of. The billed turns are in the same order, and the relayed follow. */
function modelSpansOf(reading: Reading, trace: Trace): Span[] {
  const { counts = () => true } = reading.work;
  const { loop } = trace;
  const { items = [], turns = [] } = reading.open.outline.loops[loop] ?? {};
  const parentId = rootIdOf(trace.id);
  const rows = trace.calls.values();
  const spans: Span[] = [];
  for (const [index, turn] of turns.entries()) {
    const position = wasBilled(turn) ? rows.next().value : undefined;
    if (position !== undefined && !counts(position)) continue;
    const { at = trace.startedAt, endedAt = at } = turn;
    const call: SpanFacts =
      position === undefined
        ? {
            kind: "model",
            id: callIdOf(trace, turn.id ? hashOfText(turn.id) : 0, index),
            startedAt: at,
            endedAt,
            model: asName(turn.model),
          }
        : billedCall(reading, trace, position, index);
    spans.push({
      facts: Object.assign(call, { parentId, endedAt }),
      loop,
      items: items.slice(turn.item, turns[index + 1]?.item),
    });
  }
  for (const position of rows.filter(counts))
    spans.push({ facts: { ...billedCall(reading, trace, position, -position), parentId }, loop, items: [] });
  return spans;
}

function billedCall({ work, prices }: Reading, trace: Trace, position: number, turn: number): SpanFacts {
  const { session, calls = new Float64Array() } = work;
  const { model, isRelayed } = modelOfCall(session, calls, position);
  const spend = noSpend(model);
  addCallAt(spend, calls, position);
  const { costUsd, costIsEstimate } = costOf([spend], prices);
  const at = fieldOf(calls, position, CALL.at) || trace.startedAt;
  return {
    kind: "model",
    id: callIdOf(trace, fieldOf(calls, position, CALL.id), turn),
    startedAt: at,
    endedAt: at,
    model: asName(model),
    tokens: spend.tokens,
    costUsd: costUsd ?? undefined,
    costIsEstimate,
    relayed: isRelayed || undefined,
  };
}

/** A call that has an id keeps its span's in whichever loop it turns up, as a relayed one does in its sub-agent's. */
function callIdOf(trace: Trace, callHash: number, turn: number): string {
  return callHash ? spanIdOf("call", callHash) : spanIdOf(trace.id, "call", turn);
}

function toolSpansOf({ open, finished }: Reading, trace: Trace): Span[] {
  const { loop } = trace;
  const parentId = rootIdOf(trace.id);
  const nth = counter();
  return itemsOf(open.outline, loop).flatMap((item) => {
    if (!item.tool) return [];
    const { callId, state, exitCode, startedAt = item.at ?? trace.startedAt } = item.tool;
    const child = finished.work.get(open.childKeysOf(item)[0] ?? "")?.session;
    // A sub-agent that is resumed has earlier loops.
    const childLoop = child?.digest.loops.findIndex(({ endedAt = Infinity }) => endedAt >= startedAt) ?? 0;
    const facts: SpanFacts = {
      kind: "tool",
      id: spanIdOf(trace.id, "tool", callId, nth(callId)),
      parentId,
      startedAt,
      endedAt: startedAt + (runMsOf(item) ?? 0),
      link: child && linkTo(finished, child, Math.max(0, childLoop)),
      name: asName(item.label) ?? "tool",
      callId: excerpt(callId),
      state,
      exitCode,
    };
    return { facts, loop, items: [item] };
  });
}

function linkTo(finished: Finished, session: Session, loop: number): SpanFacts["link"] {
  const traceId = finished.traceIdOf(session, loop);
  return traceId === undefined ? undefined : { traceId, spanId: rootIdOf(traceId) };
}

/** A local model or a tool may be named by its file. */
function asName(name: string | null | undefined): string | undefined {
  return name ? excerpt(/^[~.]*[\\/]|^\w:[\\/]/.test(name) ? pathEnd(name) : name) : undefined;
}
