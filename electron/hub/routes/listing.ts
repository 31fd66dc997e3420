import { remoteKey, splitKey } from "../../../shared/model/machine.ts";
import { newestFirst, type SessionSummary } from "../../../shared/model/session.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { passes } from "../../../shared/search/session-filter.ts";
import type { Routes } from "./routes.ts";

/** Answered from the lists that the hub keeps, so they hold the sessions of a machine that is out of reach. */
export const listing: Routes<"changes" | "sessions" | "findKey" | "machines"> = {
  async changes(fleet, { since, remoteSince = 0 }, client) {
    const local = await fleet.ask(undefined, "changes", { since }, client);
    fleet.launch();
    const remote = fleet.changes.since(remoteSince);
    return {
      ...local,
      more: local.more || remote.more,
      sessions: local.sessions.concat(remote.sessions),
      removedKeys: local.removedKeys.concat(remote.removedKeys),
      remote: { revision: remote.revision, machines: fleet.machines.map(({ state }) => state) },
    };
  },

  async sessions(fleet, filter, client) {
    const machines = await fleet.reach(filter.machines);
    const { sessions, total } = await fleet.ask(undefined, "sessions", filter, client);
    const remote = machines.flatMap(({ mirror }) => mirror.entries().map(({ summary }) => summary));
    return {
      sessions: sessions.concat(remote.filter((session) => passes(filter, session))).sort(newestFirst),
      total: total + remote.length,
    };
  },

  /** A name without `@machine` means a session here if it can, and then no other machine is waited for. */
  async findKey(fleet, { name }, client) {
    const named = fleet.machineOf(name);
    if (named) return named.ask("findKey", { name: splitKey(name).own }, client);
    const fits = ({ key, id }: SessionSummary): boolean => key.startsWith(name) || id.startsWith(name);
    const having = fleet.local.catalog.summaries().some(fits)
      ? []
      : (await fleet.reach()).filter(({ mirror }) => mirror.entries().some(({ summary }) => fits(summary)));
    const [only, other] = having;
    if (only && other)
      throw new ProblemError(
        "not-found",
        `Sessions on ${having.map((machine) => machine.name).join(" and ")} start with ${name}.`,
        `Add the machine, as in ${remoteKey(name, only.name)}.`,
      );
    return fleet.ask(only, "findKey", { name }, client);
  },

  async machines(fleet, { retry }) {
    fleet.machines.find(({ name }) => name === retry)?.retry();
    return (await fleet.reach()).map(({ state }) => state);
  },
};
