import type { Output } from "../../../shared/ipc/contract.ts";
import { splitKey } from "../../../shared/model/machine.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { isAmong } from "../../../shared/search/session-filter.ts";
import { inert } from "../../../shared/text/inert.ts";
import { SEALED_PAGE_START } from "../../features/export/page-start.ts";
import type { Fleet } from "../fleet.ts";
import type { RemoteMachine } from "../remote-machine.ts";
import type { Routes } from "./routes.ts";

const PLAIN_FILE_NAME = /^([\p{L}\p{N}][\p{L}\p{M}\p{N}-]{0,99})\.\w+$/u;
/** These go where their sessions are, and need more than a key for it. */
export const routed: Routes<
  "archive" | "tag" | "dismiss" | "diffs" | "cancelDraft" | "export" | "finishedTraces"
> = {
  archive: (fleet, { keys, archived }, client) =>
    allOrNone(
      Map.groupBy(keys, (key) => fleet.machineOf(key)),
      (machine, some, isUndo) =>
        fleet.ask(machine, "archive", { keys: some, archived: archived !== isUndo }, client),
    ),

  tag: (fleet, { changes }, client) =>
    allOrNone(
      Map.groupBy(changes, ({ key }) => fleet.machineOf(key)),
      (machine, some, isUndo) => {
        const wanted = isUndo
          ? some.map(({ key, add, remove }) => ({ key, add: remove, remove: add }))
          : some;
        return fleet.ask(machine, "tag", { changes: wanted }, client);
      },
    ),

  /** An entry's id ends in its machine's name, as a key does. */
  async dismiss(fleet, { ids, dismissed }, client) {
    await allOrNone(
      Map.groupBy(ids, (id) => fleet.machineOf(id)),
      async (machine, some, isUndo) => {
        const own = machine ? some.map((id) => splitKey(id).own) : some;
        await fleet.ask(machine, "dismiss", { ids: own, dismissed: dismissed !== isUndo }, client);
        return some;
      },
    );
    return null;
  },

  async diffs(fleet, { edits }, client) {
    const found = new Map<object, Output<"diffs">[number]>();
    for (const [machine, some] of Map.groupBy(edits, ({ key }) => fleet.machineOf(key))) {
      const diffs = await fleet.ask(machine, "diffs", { edits: some }, client);
      some.forEach((edit, at) => found.set(edit, diffs[at] ?? null));
    }
    return edits.map((edit) => found.get(edit) ?? null);
  },

  cancelDraft(fleet, input, client) {
    for (const machine of fleet.machines)
      machine.tell({ type: "call", method: "cancelDraft", input, client });
    return fleet.ask(undefined, "cancelDraft", input, client);
  },

  /** The file's name can lead nowhere, and its text can neither drive a terminal nor run in a browser. */
  async export(fleet, request, client) {
    const machine = fleet.machineOf(request.key);
    const exported = await fleet.ask(machine, "export", request, client);
    if (!machine) return exported;
    if (request.format === "html" && !isSealed(exported.text))
      throw new ProblemError("refused", `${machine.name} gave a page that could run or load something.`);
    const name = PLAIN_FILE_NAME.exec(exported.fileName)?.[1] ?? "session";
    return {
      ...exported,
      fileName: `${name}.${request.format}`,
      text: inert(exported.text),
    };
  },

  /** This machine's, unless another is named. */
  async finishedTraces(fleet, { machines = [], keys, ...question }, client) {
    if (machines.length > 1)
      throw new ProblemError("invalid-input", "Traces are listed for one machine at a time.");
    const [machine] = isAmong(machines) ? [] : await fleet.reach(machines, { waits: true });
    // An empty page in the middle of a list would pass for its end.
    const isUnderWay = machine && question.from && !fleet.isWatching;
    if (!isAmong(machines) && !machine?.service && !isUnderWay) return { traces: [] };
    const input = { ...question, keys: keysOn(fleet, machine, keys) };
    return fleet.ask(machine, "finishedTraces", input, client).catch((error: unknown) => {
      // Whoever watches hears of all its sessions when it is back.
      if (fleet.isWatching && machine && !machine.service) return { traces: [] };
      throw error;
    });
  },
};

/** It begins with the policy that our own pages have, and has no other tag that could send the browser elsewhere. */
function isSealed(page: string): boolean {
  const rest = page.slice(SEALED_PAGE_START.length);
  return (
    page.startsWith(SEALED_PAGE_START) &&
    !/<meta(?! name="(viewport|referrer)" content="[^"<>]*">)/i.test(rest)
  );
}

function keysOn(fleet: Fleet, machine: RemoteMachine | undefined, keys?: string[]): string[] | undefined {
  return keys?.filter((key) => fleet.machineOf(key) === machine);
}

/** Changes each machine in turn, and takes back what was done if one fails. This one, which is the surest, is last. */
async function allOrNone<T>(
  groups: Map<RemoteMachine | undefined, T[]>,
  change: (machine: RemoteMachine | undefined, some: T[], isUndo: boolean) => Promise<T[]>,
): Promise<T[]> {
  const made = new Map<RemoteMachine | undefined, T[]>();
  try {
    for (const [machine, some] of [...groups].sort(([a], [b]) => Number(!a) - Number(!b)))
      made.set(machine, await change(machine, some, false));
  } catch (error) {
    for (const [machine, some] of made) await change(machine, some, true);
    throw error;
  }
  return [...made.values()].flat();
}
