import { letterOf } from "../../../shared/model/item.ts";
import type { LoopShape, Tokens } from "../../../shared/model/loop.ts";
import type { SessionDetail } from "../../../shared/model/session.ts";
import type { Outline, OutlineItem } from "../../sources/outline.ts";
import { type ListedEntry, outcomesOf } from "./entry.ts";
import type { OpenSession } from "./open-session.ts";
import type { SessionTable } from "./session-table.ts";

const MAX_CHANGED_FILES = 1000;

export function detailOf(session: OpenSession, entry: ListedEntry, table: SessionTable): SessionDetail {
  const { outline } = session;
  const children = table.childrenOf(entry);
  const childrenByLoop = Map.groupBy(children, (child) => child.header.parent?.loopId);
  const changedFiles = new Set<string>();
  const placed = new Set<string>();

  const loops = outcomesOf(entry).map(({ status, cause }, index): LoopShape => {
    const loop = outline.loops[index];
    const childKeys: string[] = [];
    const place = (key: string | undefined): unknown =>
      key && !placed.has(key) && placed.add(key) && childKeys.push(key);
    for (const item of loop?.items ?? []) {
      place(session.childKeyOf(item));
      if (wrote(item)) for (const path of item.tool?.writes ?? []) changedFiles.add(path);
    }
    for (const child of (loop && childrenByLoop.get(loop.id)) ?? []) place(child.key);
    return {
      status,
      letters: lettersOf(loop?.items ?? []),
      from: loop?.from,
      evidence: cause?.item ?? undefined,
      childKeys: childKeys.length > 0 ? childKeys : undefined,
    };
  });

  const { forkedFromId } = entry.header;
  return {
    summary: entry.summary,
    revision: `${session.stamp}:${entry.writer}:${children.length}`,
    preambleLetters: lettersOf(outline.preamble),
    loops,
    contextStart: outline.contextStart,
    ...spendingOf(outline),
    changedFiles: changedFiles.values().take(MAX_CHANGED_FILES).toArray(),
    faults: faultsOf(session),
    forkedFromKey: forkedFromId === undefined ? undefined : table.relative(entry, forkedFromId)?.key,
  };
}

export function faultsOf({ outline, place }: OpenSession): string[] {
  return outline.faults.map((fault) => `${place.path}: ${fault}`);
}

function wrote({ tool }: OutlineItem): boolean {
  return tool?.writes !== undefined && (tool.state === "ok" || tool.state === "returned");
}

function lettersOf(items: OutlineItem[]): string {
  return items.map(letterOf).join("");
}

function spendingOf(outline: Outline): Pick<SessionDetail, "usage" | "costUsd"> {
  const byModel = new Map<string | null, Tokens>();
  let costUsd: number | null = null;
  for (const turns of [outline.otherTurns, ...outline.loops.map((loop) => loop.turns)]) {
    for (const { model = null, tokens, costUsd: cost } of turns) {
      if (cost) costUsd = (costUsd ?? 0) + cost;
      if (!tokens) continue;
      const sum = byModel.get(model) ?? { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
      sum.input += tokens.input;
      sum.output += tokens.output;
      sum.cacheRead += tokens.cacheRead;
      sum.cacheWrite += tokens.cacheWrite;
      byModel.set(model, sum);
    }
  }
  return { usage: Array.from(byModel, ([model, tokens]) => ({ model, tokens })), costUsd };
}
