import { useEffect } from "react";
import { create } from "zustand";
import type { DayActivity } from "../../shared/model/day-activity.ts";
import { type Problem, toProblem } from "../../shared/problem.ts";
import { call } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";
import { useConnection } from "../ipc/connection.ts";
import { viewersZone } from "../ipc/host.ts";
import { useCatalog } from "./catalog.ts";

const REST_MS = 1000;

type Activity = {
  /** Undefined until they have been asked for. */
  days?: DayActivity[];
  /** Sessions were still being read, so the figures will grow. */
  isPartial?: boolean;
  problem?: Problem;
};

/** The days that the chart draws and the day filter picks from. */
export const useActivity = create<Activity>(() => ({}));

let followerCount = 0;
let nextTick: ReturnType<typeof setTimeout> | undefined;

const refresh = coalesce(async () => {
  clearTimeout(nextTick);
  if (followerCount === 0) return;
  const askedAt = performance.now();
  const isPartial = !useCatalog.getState().complete;
  try {
    const days = await call("activity", { timeZone: viewersZone() });
    useActivity.setState({ days, isPartial, problem: undefined });
  } catch (error) {
    if (!useConnection.getState().isLost) useActivity.setState({ problem: toProblem(error) });
  }
  // Time grows while a loop runs. A large library, whose answer takes longer, is asked less often.
  if (useActivity.getState().days?.some(({ outcomes }) => outcomes.running))
    nextTick = setTimeout(refresh, Math.max(2 * REST_MS, (performance.now() - askedAt) * 50));
}, REST_MS);

/** Keeps the days current while they are wanted. */
export function useFollowActivity(isWanted: boolean): void {
  useEffect(() => {
    if (!isWanted) return undefined;
    followerCount++;
    refresh();
    const stop = useCatalog.subscribe(
      (now, before) =>
        (now.outcomesRevision !== before.outcomesRevision || now.complete !== before.complete) && refresh(),
    );
    return () => {
      followerCount--;
      stop();
    };
  }, [isWanted]);
}
