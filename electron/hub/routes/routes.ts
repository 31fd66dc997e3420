import type {
  Handlers,
  Input,
  Output,
  serviceContract,
  ServiceMethod,
} from "../../../shared/ipc/contract.ts";
import type { Fleet } from "../fleet.ts";
import { merged } from "./merged.ts";
import { launching } from "./launching.ts";
import { listing } from "./listing.ts";
import { routed } from "./routed.ts";

export type Route<M extends ServiceMethod> = (
  fleet: Fleet,
  input: Input<M>,
  client: number,
) => Promise<Output<M>>;
export type Routes<Methods extends ServiceMethod> = { [M in Methods]: Route<M> };

/** `local` is this machine's answer alone. `by key` is that of the machine which has the session `key`. */
type Treatment<M extends ServiceMethod> = Route<M> | (TakesKey<M> extends true ? "by key" : "local");
type TakesKey<M extends ServiceMethod> = "key" extends keyof (typeof serviceContract)[M]["input"]["shape"]
  ? true
  : false;

/** How the hub treats each method. One that is missing here does not compile. */
const ROUTES: { [M in ServiceMethod]: Treatment<M> } = {
  progress: "local",
  faults: "local",
  doctor: "local",
  verify: "local",
  openDemo: "local",
  closeDemo: "local",
  settings: "local",
  changeSettings: "local",
  copies: "local",
  deleteCopy: "local",
  keepOffer: "local",
  loopHashes: "local",

  session: "by key",
  page: "by key",
  wholeLoops: "by key",
  wholeItem: "by key",
  rawLines: "by key",
  context: "by key",
  find: "by key",
  inspect: "by key",
  handoff: "by key",
  sessionChanges: "by key",
  changedFileCount: "by key",
  subAgentCost: "by key",
  secretsToMask: "by key",
  traceSpans: "by key",
  retryPreview: "by key",
  handOverTools: "by key",
  agentSummarisers: "by key",
  suggestTitle: "by key",
  draftTitle: "by key",
  draftCompact: "by key",
  measureCompact: "by key",
  editState: "by key",
  rename: "by key",
  compact: "by key",
  undo: "by key",
  discardSummary: "by key",
  star: "by key",
  replaceCopy: "by key",

  ...routed,
  ...launching,
  ...listing,
  ...merged,
};

export function handlersOf(fleet: Fleet): Handlers<ServiceMethod, number> {
  const handlers = Object.entries(ROUTES).map(([name, route]) => {
    const method = name as ServiceMethod;
    const handler = (input: { key?: string }, client: number): unknown =>
      typeof route === "function"
        ? route(fleet, input as never, client)
        : fleet.ask(
            route === "by key" ? fleet.machineOf(input.key) : undefined,
            method,
            input as never,
            client,
          );
    return [method, handler];
  });
  return Object.fromEntries(handlers) as Handlers<ServiceMethod, number>;
}
