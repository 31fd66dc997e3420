import type { Stop } from "../../shared/model/attention.ts";
import type { SessionSummary } from "../../shared/model/session.ts";
import type { CauseKind } from "../../shared/model/status.ts";
import type { Selection } from "../store/selection.ts";

const HEADINGS: Record<CauseKind, string> = {
  cancelled: "Cancelled",
  "cut-off": "Cut off",
  unknown: "Stopped for an unknown reason",
  "provider-error": "Provider error",
  "rate-limit": "Rate limit",
  "context-overflow": "Context overflow",
  limit: "Limit reached",
  "input-rejected": "Input rejected",
};

/** A loop that stopped, or a session that waits for the person. */
export type Entry = { id: string; key: string; loop: number | undefined; stop?: Stop };
export type EntryGroup = { heading: string; entries: Entry[] };

export function stopEntry(stop: Stop): Entry {
  return { id: stop.id, key: stop.key, loop: stop.loop, stop };
}

export function waitingEntry({ key, loopCount }: SessionSummary): Entry {
  return { id: `waiting ${key}`, key, loop: loopCount > 0 ? loopCount - 1 : undefined };
}

/** Waiting sessions first, then each cause in the order of its newest stop. */
export function groupEntries(stops: Stop[], waiting: SessionSummary[]): EntryGroup[] {
  const byCause = Map.groupBy(stops, (stop) => stop.cause.kind);
  return [
    { heading: "Waiting for you", entries: waiting.map(waitingEntry) },
    ...[...byCause].map(([kind, ofKind]) => ({ heading: HEADINGS[kind], entries: ofKind.map(stopEntry) })),
  ].filter((group) => group.entries.length > 0);
}

export function isSelected(entry: Pick<Entry, "key" | "loop">, selection: Selection | null): boolean {
  return entry.key === selection?.key && entry.loop === selection.loop;
}
