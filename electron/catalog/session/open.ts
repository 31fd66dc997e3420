import type { Loop } from "../../../shared/model/loop.ts";
import type { Host } from "../../files/host.ts";
import { SOURCES } from "../../sources/registry.ts";
import { storeOf } from "../../stores/open-store.ts";
import type { Outline } from "../../stores/outline.ts";
import { LogBodies } from "../../stores/body-loader.ts";
import type { Catalog } from "../catalog.ts";
import { pricedLoss } from "../usage/lost-cache.ts";
import { costOf, type Prices, spendOf } from "../usage/spend.ts";
import { detailOf } from "./detail.ts";
import { loopDigestOf } from "./digest.ts";
import { kinOf } from "./family.ts";
import type { Session } from "./session.ts";
import type { OpenSession } from "./open-session.ts";
import { outcomeOf } from "./outcome.ts";
import type { SessionTable } from "./session-table.ts";
import { uptimeOf } from "./uptime.ts";

export function openSession(
  inTable: Session,
  outline: Outline,
  table: SessionTable,
  host: Host,
  prices: Prices,
  { open, settled }: Pick<Catalog, "open" | "settled">,
): OpenSession {
  // The table goes on changing its own.
  const listed = { ...inTable };
  const children = table.childrenOf(listed);
  const keysByCall = new Map(children.map((child) => [child.header.parent?.callId, child.key]));
  const childrenByName = Map.groupBy(children, (child) => child.header.parent?.childName);
  const session: OpenSession = {
    listed,
    summary: listed.summary,
    source: listed.source,
    place: { path: listed.path, header: listed.header, host },
    outline,
    stamp: listed.unit.stamp.version,
    snapshot: () => storeOf(listed.unit, SOURCES).snapshot(listed.unit.sessionId),
    detail: () => detailOf(session, table),
    loop(index): Loop | undefined {
      const loop = outline.loops[index];
      if (!loop) return undefined;
      const {
        items,
        turns,
        ending: _ending,
        concurrent: _concurrent,
        statedWork: _stated,
        heartbeats: _beats,
        ...facts
      } = loop;
      const digest = loopDigestOf(loop, index === outline.loops.length - 1);
      const loss = listed.digest.loops[index]?.loss;
      const { workedMs, waitedMs } = uptimeOf([digest]);
      return {
        ...facts,
        ...outcomeOf(digest, listed.writer),
        index,
        uptimeSecs: workedMs === null ? null : workedMs / 1000,
        waitingSecs: workedMs === null ? null : waitedMs / 1000,
        toolCalls: items.reduce((count, item) => count + (item.tool ? 1 : 0), 0),
        contextTokens: turns.findLast((turn) => turn.contextTokens)?.contextTokens ?? null,
        // A log may state the input only for the whole session, which then has its cost and the loop does not.
        ...(turns.some((turn) => turn.lacksInput) && { lacksInput: true }),
        ...costOf(spendOf(turns), prices),
        lostCache: loss && pricedLoss(loss, prices),
      };
    },
    childKeysOf({ tool, childNames }) {
      if (!tool) return [];
      if (childNames)
        return childNames
          .flatMap((name) => childrenByName.get(name)?.toSorted(byLastActivity) ?? [])
          .map(({ key }) => key);
      const named = tool.childId === undefined ? undefined : table.relative(listed, tool.childId)?.key;
      const key = named ?? keysByCall.get(tool.callId);
      return key === undefined || key === listed.key ? [] : [key];
    },
    async openFamily() {
      // Older sessions are read last, and one of them may name a secret.
      await settled();
      const members = kinOf(listed, table, host);
      const opened: PromiseSettledResult<OpenSession>[] = [];
      // One at a time, since there may be more of them than files can be open.
      for (const { key } of members)
        if (key !== listed.key) opened.push(...(await Promise.allSettled([open(key)])));
      return opened.flatMap((one) => (one.status === "fulfilled" ? one.value : []));
    },
    openBodies: () => new LogBodies(listed.path, listed.source),
  };
  return session;
}

function byLastActivity(a: Session, b: Session): number {
  return a.summary.updatedAt - b.summary.updatedAt;
}
