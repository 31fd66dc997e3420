import { useMemo } from "react";
import type { InboxEntry } from "../../shared/model/inbox.ts";
import { newestFirst, type SessionSummary } from "../../shared/model/session.ts";
import { useAllSessions } from "../store/catalog.ts";
import { select, useSelection } from "../store/selection.ts";
import type { TreeRow } from "../ui/tree-keys.ts";
import { type Shelf, useInbox } from "./inbox-store.ts";
import { isUnread, useRead } from "./unread.ts";

const HEADINGS: Record<InboxEntry["kind"], string> = {
  waiting: "Waiting for you",
  stuck: "Stuck",
  stopped: "Stopped",
  question: "Asked you",
};
export const FINISHED = "Finished since you last looked";

/** An entry, or without one a session that is only unread. */
export type Member = { key: string; entry?: InboxEntry };
export type Group = { heading: string; members: Member[] };
export type Row = TreeRow & { group: Group; member?: Member };

/** Always in one order. `keptKey` is the unread session that is being read, which stays until it is left. */
export function useGroups(shelf: Shelf, keptKey?: string): Group[] {
  const entries = useInbox((state) => state.entries);
  const sessions = useAllSessions();
  const read = useRead();
  return useMemo(() => {
    const byKind = Map.groupBy(
      entries.filter((entry) => entry.shelf === shelf),
      ({ kind }) => kind,
    );
    const withEntry = new Set(entries.map(({ key }) => key));
    const isFinished = (session: SessionSummary): boolean =>
      (isUnread(session, read) || session.key === keptKey) && !withEntry.has(session.key);
    const finished = shelf === "open" ? sessions.values().filter(isFinished).toArray().sort(newestFirst) : [];
    return [
      ...[...byKind].map(([kind, ofKind]) => ({
        heading: HEADINGS[kind],
        members: ofKind.map((entry) => ({ key: entry.key, entry })),
      })),
      { heading: FINISHED, members: finished.map(({ key }) => ({ key })) },
    ].filter(({ members }) => members.length > 0);
  }, [entries, sessions, read, shelf, keptKey]);
}

/** The rows in view, and the one that the keyboard is on. */
export function useInboxRows(): { groups: Group[]; rows: Row[]; cursor: number } {
  const { shelf, folded, onHeading, enteredKey } = useInbox();
  const selection = useSelection((state) => state.selection);
  const groups = useGroups(shelf, enteredKey === selection?.key ? enteredKey : undefined);
  const rows = useMemo(
    () =>
      groups.flatMap((group, index): Row[] => {
        const expanded = !folded.includes(group.heading);
        const members = expanded ? group.members : [];
        return [
          { group, level: 1, position: index + 1, siblings: groups.length, expanded },
          ...members.map((member, at) => ({
            group,
            member,
            level: 2,
            position: at + 1,
            siblings: members.length,
          })),
        ];
      }),
    [groups, folded],
  );
  const cursor = rows.findIndex(({ group, member }) =>
    onHeading?.selection === selection
      ? group.heading === onHeading.heading
      : member && member.key === selection?.key,
  );
  return { groups, rows, cursor };
}

export function enter({ key, entry }: Member): void {
  useInbox.setState({ enteredKey: entry ? undefined : key, onHeading: undefined });
  if (entry?.kind !== "question") select({ key, loop: entry?.loop });
  // A question that no call asked closes the last reply, which may be longer than the window.
  else select(entry.item === null ? { key } : { key, loop: entry.loop, item: entry.item });
}
