import type { Handlers, Output } from "../../../shared/ipc/contract.ts";
import { passes } from "../../../shared/search/session-filter.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { withSubAgents } from "../../catalog/session/family.ts";
import { pricedLoss } from "../../catalog/usage/lost-cache.ts";
import { ownWorkOf } from "../../catalog/usage/own-work.ts";
import type { Prices } from "../../catalog/usage/spend.ts";
import type { UserData } from "../../user-data/user-data.ts";
import { Ledger } from "./ledger.ts";
import { reportOf, totalOf } from "./report.ts";
import { scopeOf } from "./scope.ts";
import { sessionSpendOf } from "./session-spend.ts";

export function usageHandlers(
  catalog: Catalog,
  userData: UserData,
): Handlers<"usage" | "lostCaches" | "subAgentCost" | "quotas"> {
  const ledger = new Ledger(catalog);
  const prices = (): Prices => userData.settings().prices;
  return {
    usage: async (question) => reportOf(await ledger.all(question), question, catalog, prices()),

    async lostCaches({ limit, ...question }) {
      const scope = scopeOf(question, catalog);
      const found: Output<"lostCaches">["loops"] = [];
      for (const { session, losses } of await ledger.all(question))
        for (const one of losses)
          if (scope.takesSession(session) && scope.takes(session, one))
            found.push(Object.assign(pricedLoss(one.loss, prices()), { key: session.key, loop: one.loop }));
      return sumLostCaches(
        found.map((one) => ({ loops: [one], loopCount: 1, tokens: one.tokens, extraUsd: one.extraUsd })),
        limit,
      );
    },

    async subAgentCost({ key }) {
      const session = catalog.get(key);
      const family = session ? withSubAgents(session, catalog) : [];
      if (family.length < 2 && !session?.digest.relayedSpend) return null;
      // The parent is among them, so that what a sub-agent replays of it is left out.
      const [parent, ...subAgents] = (await ownWorkOf(catalog, family)).map((work) =>
        sessionSpendOf(work, [work.session], () => "any day"),
      );
      const relayed = parent?.tallies.filter(({ isRelayed }) => isRelayed) ?? [];
      return totalOf(relayed.concat(subAgents.flatMap(({ tallies }) => tallies)), prices());
    },

    quotas: ({ sources }) =>
      latestQuotas(
        catalog
          .sessions()
          .filter(({ header, summary }) => header.quotas && passes({ sources }, summary))
          .flatMap(
            ({ header, source }) => header.quotas?.map((quota) => ({ ...quota, source: source.name })) ?? [],
          ),
      ),
  };
}

export function sumLostCaches(parts: Output<"lostCaches">[], limit: number): Output<"lostCaches"> {
  const loops = parts.flatMap((part) => part.loops);
  loops.sort((a, b) => (b.extraUsd ?? 0) - (a.extraUsd ?? 0) || b.tokens - a.tokens);
  return {
    loops: loops.slice(0, limit),
    loopCount: parts.reduce((sum, { loopCount }) => sum + loopCount, 0),
    tokens: parts.reduce((sum, { tokens }) => sum + tokens, 0),
    extraUsd: parts.reduce((sum, { extraUsd }) => sum + (extraUsd ?? 0), 0) || null,
  };
}

export function latestQuotas(stated: Output<"quotas">): Output<"quotas"> {
  // A change of plan changes the windows, so an allowance is taken whole from its latest statement.
  return [...Map.groupBy(stated, ({ source, name }) => `${source}:${name}`).values()].flatMap((quotas) => {
    const latest = quotas.reduce((at, quota) => Math.max(at, quota.at), 0);
    return [
      ...new Map(
        quotas.filter(({ at }) => at === latest).map((quota) => [quota.windowMinutes, quota]),
      ).values(),
    ];
  });
}
