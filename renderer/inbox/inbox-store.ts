import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { InboxEntry } from "../../shared/model/inbox.ts";
import { call, isDesktop, onEvent } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";
import { useCatalog } from "../store/catalog.ts";
import type { Selection } from "../store/selection.ts";
import { attempt } from "../ui/toasts.ts";

/** Outcomes change in a flood while the folders are first read, and this list spans every session. */
const REST_MS = 300;
/** Entries grow old, and silences long, with no event to say so. */
const AGE_MS = 60_000;

export const SHELVES = { open: "Open", older: "Older", dismissed: "Dismissed" };
export type Shelf = InboxEntry["shelf"];

type InboxState = {
  entries: InboxEntry[];
  /** The shelves that `entries` holds whole. Of any other it is too early to say that it is empty. */
  known: Shelf[];
  shelf: Shelf;
  folded: string[];
  /** The unread session that was opened from the list. */
  enteredKey?: string;
  /** The keyboard is on a group's heading, until the selection is another. */
  onHeading?: { heading: string; selection: Selection | null };
};

export const useInbox = create<InboxState>(() => ({ entries: [], known: [], shelf: "open", folded: [] }));

let dismissalCount = 0;

const refresh = coalesce(async () => {
  const asOf = dismissalCount;
  const withOlder = useInbox.getState().shelf !== "open";
  const { complete } = useCatalog.getState();
  // The sidebar says so when the service does not answer.
  const [answer] = await Promise.allSettled([call("inbox", { withOlder })]);
  // An answer from before a dismissal would bring the row back for a moment.
  if (answer.status !== "fulfilled" || asOf !== dismissalCount) return;
  const shelves: Shelf[] = withOlder ? ["open", "older", "dismissed"] : ["open"];
  useInbox.setState({ entries: answer.value, known: complete ? shelves : [] });
}, REST_MS);

const openCount = ({ entries }: InboxState): number => entries.filter(({ shelf }) => shelf === "open").length;

export function followInbox(): void {
  useCatalog.subscribe((now, before) => {
    if (now.outcomesRevision !== before.outcomesRevision || now.complete !== before.complete) refresh();
  });
  onEvent("inbox-changed", refresh);
  onEvent("user-data-changed", refresh);
  setInterval(refresh, AGE_MS);
  useInbox.subscribe((now, before) => {
    if (now.shelf !== before.shelf) refresh();
    const count = openCount(now);
    if (isDesktop && count !== openCount(before)) attempt(() => call("setBadge", { count }));
  });
}

/** The rows move only once it is stored. */
export async function setDismissed(moved: InboxEntry[], dismissed: boolean): Promise<void> {
  const ids = new Set(moved.map(({ id }) => id));
  await call("dismiss", { ids: [...ids], dismissed });
  dismissalCount++;
  const shelf = dismissed ? "dismissed" : "open";
  useInbox.setState(({ entries }) => ({
    entries: entries.map((entry) => (ids.has(entry.id) ? { ...entry, shelf } : entry)),
  }));
  refresh();
}

export function useInboxCount(): number {
  return useInbox(openCount);
}

export function useIsKnown(shelf: Shelf): boolean {
  return useInbox(({ known }) => known.includes(shelf));
}

/** What holds a running session up. */
export function useLiveNeed(key: string): InboxEntry | undefined {
  return useInbox(
    useShallow(({ entries }) =>
      entries.find((entry) => entry.key === key && (entry.kind === "waiting" || entry.kind === "stuck")),
    ),
  );
}
