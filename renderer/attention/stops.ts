import { create } from "zustand";
import type { Stop } from "../../shared/model/attention.ts";
import { call, onEvent } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";
import { useCatalog } from "../store/catalog.ts";
import { attempt, showProblem } from "../ui/toasts.ts";

/** Outcomes change in a flood while the folders are first read, and this list spans every session. */
const REST_MS = 300;

export const SCOPES = { open: "Open", cancelled: "Cancelled", dismissed: "Dismissed" };
export type Scope = keyof typeof SCOPES;

type StopsState = { /** Newest first. */ stops: Record<Scope, Stop[]>; scope: Scope };

export const useStops = create<StopsState>(() => ({
  stops: { open: [], cancelled: [], dismissed: [] },
  scope: "open",
}));

function show(all: Stop[]): void {
  const scopeOf = (stop: Stop): Scope =>
    stop.dismissed ? "dismissed" : stop.cause.kind === "cancelled" ? "cancelled" : "open";
  const { open = [], cancelled = [], dismissed = [] } = Object.groupBy(all, scopeOf);
  useStops.setState({ stops: { open, cancelled, dismissed } });
}

let dismissalCount = 0;

const refresh = coalesce(async () => {
  const asOf = dismissalCount;
  try {
    const stops = await call("stops", {});
    // An answer from before a dismissal would bring the row back for a moment.
    if (asOf === dismissalCount) show(stops);
  } catch (error) {
    showProblem(error);
  }
}, REST_MS);

export function followStops(): void {
  useCatalog.subscribe((now, before) => now.outcomesRevision !== before.outcomesRevision && refresh());
  onEvent("dismissals-changed", refresh);
}

export function setDismissed(stops: Stop[], dismissed: boolean): void {
  const ids = new Set(stops.map((stop) => stop.id));
  const all = Object.values(useStops.getState().stops).flat();
  dismissalCount++;
  show(all.map((stop) => (ids.has(stop.id) ? { ...stop, dismissed } : stop)).sort((a, b) => b.at - a.at));
  attempt(() => call("dismiss", { ids: [...ids], dismissed }).finally(refresh));
}

export function useAttentionCount(): number {
  const waiting = useCatalog((state) => state.waiting.length);
  return waiting + useStops((state) => state.stops.open.length);
}
