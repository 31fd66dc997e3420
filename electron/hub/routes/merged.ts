import type { Input, Output, ServiceMethod } from "../../../shared/ipc/contract.ts";
import type { Blame } from "../../../shared/model/changes.ts";
import { elsewhereTest, LOCAL, remoteKey } from "../../../shared/model/machine.ts";
import { isAmong } from "../../../shared/search/session-filter.ts";
import { worthShowing } from "../../features/changes/recent-files.ts";
import { byUrgency, entriesInOrder } from "../../features/inbox/order.ts";
import { mergeActivity } from "../../features/overview/activity.ts";
import { mergeResults, portableSearch } from "../../features/search/across-machines.ts";
import { latestQuotas, sumLostCaches } from "../../features/usage/handlers.ts";
import { mergeReports } from "../../features/usage/report.ts";
import { blameQuestions } from "../blame-questions.ts";
import type { Fleet, Gathering, Part } from "../fleet.ts";
import type { Routes } from "./routes.ts";

type Merged =
  | "usage"
  | "lostCaches"
  | "quotas"
  | "activity"
  | "inbox"
  | "liveAgents"
  | "search"
  | "toolNames"
  | "forks"
  | "blameFile"
  | "blameCommit"
  | "recentFiles";

const valuesOf = <T>(parts: Part<T>[]): T[] => parts.map(({ value }) => value);
const thisZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;
const newestFirst = (a: Blame, b: Blame): number => b.at - a.at;

/** Every machine is asked, and work that several of them hold counts once. */
export const merged: Routes<Merged> = {
  async usage(fleet, question, client) {
    const { sort, reverse, limit, ...asked } = question;
    // A session's row is whole on its own machine, so each can leave out its own last rows.
    const input = question.by.includes("session") ? { ...asked, sort, reverse, limit } : asked;
    return mergeReports(await gatherCalls(fleet, "usage", input, client), question);
  },
  lostCaches: async (fleet, question, client) =>
    sumLostCaches(valuesOf(await gatherCalls(fleet, "lostCaches", question, client)), question.limit),
  quotas: async (fleet, { machines, ...input }, client) =>
    latestQuotas(valuesOf(await fleet.gather("quotas", input, { client, machines })).flat()),

  async activity(fleet, { timeZone = thisZone() }, client) {
    const overlap = await fleet.overlap();
    const extra = (machine?: string): Input<"activity"> => ({ elsewhere: overlap(machine) });
    return mergeActivity(valuesOf(await fleet.gather("activity", { timeZone }, { client, extra })));
  },

  async inbox(fleet, { machines, ...input }, client) {
    const parts = await gatherOnce(fleet, "inbox", input, { client, machines }, (entry) => entry);
    return entriesInOrder(
      parts.flatMap(({ machine, value }) =>
        machine === undefined
          ? value
          : value.map((entry) => ({ ...entry, id: remoteKey(entry.id, machine) })),
      ),
    );
  },
  async liveAgents(fleet, input, client) {
    const agents = valuesOf(
      await gatherOnce(fleet, "liveAgents", input, { client }, (agent) => agent),
    ).flat();
    const startOf = ({ key }: { key: string }): number => fleet.summaryOf(key)?.startedAt ?? 0;
    return agents.sort((a, b) => byUrgency(a.need, b.need) || startOf(b) - startOf(a));
  },

  async search(fleet, question, client) {
    const { input, named } = portableSearch(question);
    const all = [LOCAL, ...fleet.machines.map(({ name }) => name)];
    const machines = all.filter((name) => isAmong(named, name) && isAmong(question.machines, name));
    if (machines.length === 0) return { hits: [], more: false };
    // This machine's early hits are sent under the query as it was typed.
    const extra = (machine?: string): Partial<Input<"search">> => (machine === undefined ? question : {});
    const parts = await fleet.gather("search", input, { client, machines, extra });
    return mergeResults(valuesOf(parts), question.limit, (key) => fleet.summaryOf(key)?.updatedAt ?? 0);
  },
  toolNames: async (fleet, input, client) =>
    [...new Set(valuesOf(await fleet.gather("toolNames", input, { client })).flat())].sort(),
  forks: async (fleet, input, client) => valuesOf(await fleet.gather("forks", input, { client })).flat(),

  blameCommit: async (fleet, input, client) =>
    valuesOf(await gatherOnce(fleet, "blameCommit", input, { client }, (blame) => blame))
      .flat()
      .sort(newestFirst),

  async blameFile(fleet, input, client) {
    const questions = [
      { machine: LOCAL, input },
      ...(await fleet.reach()).flatMap((one) => blameQuestions(input, one)),
    ];
    const parts = await Promise.all(
      questions.map(({ machine, input }) =>
        gatherOnce(fleet, "blameFile", input, { client, machines: [machine] }, (blame) => blame),
      ),
    );
    // As on one machine, a move is inferred only if no edit to the file itself wrote the line.
    const found = valuesOf(parts.flat())
      .flat()
      .sort((a, b) => Number(!b.isMoved) - Number(!a.isMoved) || newestFirst(a, b));
    const byLoop = Map.groupBy(found, ({ key, loop }) => `${loop}:${key}`);
    return [...byLoop.values()].flatMap((all) => all[0] ?? []).slice(0, input.line ? 1 : undefined);
  },

  async recentFiles(fleet, input, client) {
    const files = valuesOf(
      await gatherOnce(fleet, "recentFiles", input, { client }, ({ latest }) => latest),
    ).flat();
    files.sort((a, b) => Number(!a.clash) - Number(!b.clash) || b.latest.at - a.latest.at);
    const byFile = Map.groupBy(files, ({ repository, path }) => `${repository}\0${path}`);
    return worthShowing([...byFile.values()].flatMap((all) => all[0] ?? []));
  },
};

/** For the methods that add up model calls. Only the hub knows machines' names, so it sees to those conditions. */
async function gatherCalls<M extends "usage" | "lostCaches">(
  fleet: Fleet,
  method: M,
  question: Input<M>,
  client: number,
): Promise<Part<Output<M>>[]> {
  const { machine: picked, ...where } = question.where ?? {};
  const ofSession = where.session && (fleet.machineOf(where.session)?.name ?? LOCAL);
  const machines = [LOCAL, ...fleet.machines.map(({ name }) => name)].filter(
    (name) =>
      isAmong(question.machines, name) &&
      (picked === undefined || name === (picked ?? LOCAL)) &&
      name === (ofSession ?? name),
  );
  if (machines.length === 0) return [];
  const overlap = await fleet.overlap();
  const input = { ...question, where, machines: undefined, timeZone: question.timeZone ?? thisZone() };
  const extra = (machine?: string): Partial<Input<M>> =>
    ({ elsewhere: overlap(machine) }) as Partial<Input<M>>;
  return fleet.gather(method, input, { client, machines, extra });
}

type Listing = { [M in ServiceMethod]: Output<M> extends unknown[] ? M : never }[ServiceMethod];

/** For the methods that list things about loops: without those whose loop counts on another machine. */
async function gatherOnce<M extends Listing>(
  fleet: Fleet,
  method: M,
  input: Input<M>,
  gathering: Gathering<M>,
  loopOf: (one: Output<M>[number]) => { key: string; loop: number },
): Promise<Part<Output<M>[number][]>[]> {
  const overlap = await fleet.overlap();
  return (await fleet.gather(method, input, gathering)).map(({ machine, value }) => {
    const isElsewhere = elsewhereTest(overlap(machine));
    const all: Output<M>[number][] = value;
    return { machine, value: all.filter((one) => !isElsewhere(loopOf(one).key, loopOf(one).loop)) };
  });
}
