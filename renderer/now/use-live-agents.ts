import { useEffect, useState } from "react";
import type { LiveAgent } from "../../shared/model/inbox.ts";
import { call, onEvent } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";

/** Twenty agents append many times a second, and nobody reads that fast. */
const REST_MS = 250;
const AGE_MS = 30_000;

export function useLiveAgents(): LiveAgent[] | undefined {
  const [agents, setAgents] = useState<LiveAgent[]>();
  useEffect(() => {
    const refresh = coalesce(async () => {
      // The sidebar says so when the service does not answer.
      const [answer] = await Promise.allSettled([call("liveAgents", {})]);
      if (answer.status === "fulfilled") setAgents((before) => keepingEqual(before ?? [], answer.value));
    }, REST_MS);
    const stops = (["catalog-changed", "inbox-changed", "service-restarted"] as const).map((type) =>
      onEvent(type, refresh),
    );
    const timer = setInterval(refresh, AGE_MS);
    refresh();
    return () => {
      clearInterval(timer);
      for (const stop of stops) stop();
    };
  }, []);
  return agents;
}

/** So that only the rows that changed are drawn again. */
function keepingEqual(before: LiveAgent[], now: LiveAgent[]): LiveAgent[] {
  const byText = new Map(before.map((agent) => [JSON.stringify(agent), agent]));
  return now.map((agent) => byText.get(JSON.stringify(agent)) ?? agent);
}
