import { isDeepStrictEqual } from "node:util";
import type { Elsewhere, LoopHashes } from "../../shared/model/machine.ts";
import type { SessionSummary } from "../../shared/model/session.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { loopHashesOf } from "../catalog/session/loop-hashes.ts";
import type { Mirror } from "./mirror.ts";

/** While agents only append, the pause after working it out is this many times as long as that took. */
const REST_FACTOR = 50;
/** Another machine could name parents in a circle. */
const MAX_ANCESTORS = 8;

type ByMachine = Map<string | undefined, Elsewhere>;
type Holding = { summary: SessionSummary; loops: LoopHashes[] };
type Holder = Holding & { endedAt: number; reach: number; bytes: number; subAgents: Holding[] };

/** Keeps the overlap of the machines current. */
export class Overlap {
  readonly #catalog: Catalog;
  readonly #onCorrected: (() => void) | undefined;
  readonly #hashes = new WeakMap<object, LoopHashes[]>();
  #latest = { sizes: "", revisions: "", restsUntil: 0, byMachine: new Map() as ByMachine };
  #correction: NodeJS.Timeout | undefined;

  /** With `onCorrected`, an answer may be a moment old, and it is called if that turns out to have mattered. */
  constructor(catalog: Catalog, onCorrected?: () => void) {
    this.#catalog = catalog;
    this.#onCorrected = onCorrected;
  }

  among(mirrors: Mirror[], mayRest = this.#onCorrected !== undefined): ByMachine {
    this.stop();
    if (mirrors.length === 0) return new Map();
    const startedAt = performance.now();
    const sessions = this.#catalog.sessions();
    const sizes = [sessions.length, ...mirrors.map(({ size }) => size)].join();
    const revisions = [this.#catalog.revision(), ...mirrors.map(({ revision }) => revision)].join();
    const before = this.#latest;
    if (sizes === before.sizes && revisions === before.revisions) return before.byMachine;
    if (sizes === before.sizes && mayRest && startedAt < before.restsUntil) {
      const correct = (): unknown =>
        isDeepStrictEqual(this.among(mirrors, false), before.byMachine) || this.#onCorrected?.();
      this.#correction = setTimeout(correct, before.restsUntil - startedAt);
      return before.byMachine;
    }
    const own = sessions.map((session) => {
      const loops = this.#hashes.get(session.digest) ?? loopHashesOf(session);
      this.#hashes.set(session.digest, loops);
      return { summary: session.summary, loops };
    });
    const byMachine = overlapOf([...own, ...mirrors.flatMap((mirror) => mirror.entries())]);
    const restsUntil = startedAt + REST_FACTOR * (performance.now() - startedAt);
    this.#latest = { sizes, revisions, restsUntil, byMachine };
    return byMachine;
  }

  stop(): void {
    clearTimeout(this.#correction);
  }
}

/**
 * Gives each loop that several machines hold to one of them, and for each machine, lists those that it has to leave
 * out. Among a machine's own sessions, its catalog does the same. Of equal copies, the first one given counts.
 */
function overlapOf(holdings: Holding[]): ByMachine {
  // A copy that was made before the loop's first model call knows it only by its start.
  const callsByStart = new Map<number, number>();
  for (const { loops } of holdings)
    for (const [call, start] of loops) if (call) callsByStart.set(start, call);
  const idOf = ([call, start]: LoopHashes): number => call || (callsByStart.get(start) ?? start);

  const owners = new Map<number, Holder>();
  const byKey = new Map(holdings.map((holding) => [holding.summary.key, holding]));
  const byParent = Map.groupBy(holdings, ({ summary }) => summary.parentKey);
  for (const { summary, loops } of holdings) {
    const reach = reachOf(summary.key, byKey);
    const subAgents = byParent.get(summary.key) ?? [];
    let bytes = summary.sizeBytes;
    for (const subAgent of subAgents) bytes += subAgent.summary.sizeBytes;
    for (const loop of loops) {
      const holder = { summary, loops, endedAt: loop[2], reach, bytes, subAgents };
      const owner = owners.get(idOf(loop));
      if (!owner || leadOf(holder, owner) > 0) owners.set(idOf(loop), holder);
    }
  }

  const overlap: ByMachine = new Map();
  for (const {
    summary: { key, machine },
    loops,
  } of holdings) {
    const lost = loops.flatMap((loop, at) => (owners.get(idOf(loop))?.summary.machine === machine ? [] : at));
    if (lost.length === 0) continue;
    if (!overlap.has(machine)) overlap.set(machine, []);
    overlap.get(machine)?.push({ key, loops: lost });
  }
  return overlap;
}

/** Greater for the copy in which the session, or one above it, got further. A sub-agent's cost has its parent's status. */
function reachOf(key: string, byKey: Map<string, Holding>): number {
  let reach = 0;
  for (let [next, depth] = [byKey.get(key), 0]; next && depth <= MAX_ANCESTORS; depth++) {
    reach += next.loops.at(-1)?.[2] ?? 0;
    next = byKey.get(next.summary.parentKey ?? "");
  }
  return reach;
}

/**
 * The copy in which the loop got further, and then the one with more sub-agents' logs up to there: a copy that lacks
 * one would count the calls that it relays a second time. Then an original before its fork, and of one session's
 * copies, the one that went on furthest, the liveliest, or the largest with its sub-agents: some logs have no times.
 */
function leadOf(one: Holder, other: Holder): number {
  const longer = one.loops.length - other.loops.length;
  const life = ({ summary }: Holder): number =>
    Number(summary.status === "running" && !summary.runningIsInferred);
  const logs = ({ subAgents, endedAt }: Holder): number =>
    subAgents.reduce((count, { loops }) => count + Number((loops[0]?.[2] ?? Infinity) <= endedAt), 0);
  const isSame = one.summary.id === other.summary.id;
  return (
    one.endedAt - other.endedAt ||
    logs(one) - logs(other) ||
    (isSame ? longer || one.reach - other.reach : -longer) ||
    life(one) - life(other) ||
    (isSame ? one.bytes - other.bytes : 0)
  );
}
