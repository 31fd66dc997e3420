import {
  filesTouched,
  filesWritten,
  hasFailed,
  isUnfinished,
  type Item,
  type Todo,
} from "../../shared/model/item.ts";
import { wholeItem } from "../catalog/session/items.ts";
import type { OpenSession } from "../catalog/session/open-session.ts";
import { planAfter } from "../catalog/session/plan.ts";
import type { BodyLoader } from "../stores/body-loader.ts";
import type { OutlineItem, OutlineLoop } from "../stores/outline.ts";
import { type Exchange, exchangeOf, isRoutine } from "./exchanges.ts";
import { instructionsIn, type Prompt } from "./instructions.ts";
import { isRequest, wasStopped, wasStoppedByUser } from "./requests.ts";
import { isSpoken, type ContextLoop, type WorkingContext } from "./working-context.ts";

const MAX_EXCHANGES = 300;
const MAX_CALLS = 12;
const MAX_FAILED_CALLS = 3;
const MAX_LISTED = 200;
const MAX_SEARCHED_PROMPTS = 5000;

export type Call = Pick<Item, "label" | "headline" | "text" | "tool"> & { loop: number; error?: string };

/** Everything that an account may quote. Texts are whole, so that masking sees each secret whole. */
export type SessionState = {
  project: string | null;
  branch?: string | null;
  /** Where the latest commit went. A log may name only the branch on which the session began. */
  commitBranch?: string;
  earlier: string[];
  /** What the user added to an earlier account. */
  notes?: string;
  exchanges: Exchange[];
  /** Of loops with something said, which may be more than `exchanges` holds. */
  exchangeCount: number;
  /** The user's messages that hold an instruction, also from loops that are left out. */
  instructing: Prompt[];
  commits: string[];
  pullRequests: string[];
  /** The latest written comes last. */
  files: string[];
  todos: Todo[];
  /** The user stopped a loop or a step since the plan last changed. */
  planWasStopped: boolean;
  /** Also from behind a summary, which may not mention them. */
  stopped: Call[];
  /** What the last loop left open, or failed at in its last steps. */
  unfinished: Call[];
  isRunning: boolean;
};

/** A copy that shares nothing with the open session. It reads only the items that it may quote. */
export function gatherState(session: OpenSession, { earlier, loops }: WorkingContext): SessionState {
  using bodies = session.openBodies();
  const { outline, summary } = session;
  const steps = loops.flatMap(({ index, items }) => items.map((item) => ({ loop: index, item })));
  const items = steps.map(({ item }) => item);
  const spoken = loops.filter((loop) => loop.items.some(isSpoken));
  const last = spoken.at(-1)?.index ?? loops.at(-1)?.index ?? -1;
  // The header has only the latest branch and pull request, which an earlier loop may not have had.
  const isLatest = outline.loops.slice(last + 1).every((loop) => loop.abandoned || !loop.turns.length);
  const header = isLatest ? outline.header : undefined;
  const plan = planAfter(outline.loops, last, bodies);
  const stoppedLoops = loopsStopped(outline.loops, last);
  const shown = new Set(loops.map(({ index }) => index));
  const written = new Set(items.flatMap((item) => filesWritten(item)));

  function callOf({ loop, item }: (typeof steps)[number]): Call {
    const { label, headline, text, tool, result } = wholeItem(session, bodies, item);
    return { loop, label, headline, text, tool, error: tool?.state === "error" ? result?.text : undefined };
  }
  const lastCalls = steps.filter(({ loop, item }) => loop === last && item.tool);
  const failed = lastCalls.slice(-MAX_CALLS).filter(({ item }) => hasFailed(item));
  const endedAt = outline.loops[last]?.endedAt ?? Infinity;
  const open = lastCalls.filter(({ item }) =>
    item.tool?.ranUntil === undefined
      ? isUnfinished(item) && !wasStopped(item)
      : item.tool.ranUntil > endedAt,
  );

  return structuredClone({
    project: summary.project,
    branch: header?.branch,
    commitBranch: commitBranchIn(items, bodies),
    earlier: earlier.map(({ content }) => bodies.body(content).text),
    exchanges: worthReading(session, spoken).map((loop) => exchangeOf(session, bodies, loop)),
    exchangeCount: spoken.length,
    instructing: steps
      .filter(({ item }) => isRequest(item))
      .slice(-MAX_SEARCHED_PROMPTS)
      .flatMap(({ loop, item }) => {
        const prompt = { loop, text: bodies.body(item.content).text, wasStopped: stoppedLoops.has(loop) };
        return instructionsIn(prompt).length > 0 ? prompt : [];
      }),
    commits: latest(items.flatMap(({ commits = [] }) => commits.map((c) => `${c.sha} ${c.subject}`))),
    pullRequests: latest(
      [...items.flatMap((item) => item.pullRequests ?? []), header?.pullRequest].flatMap(
        (pr) => pr?.url ?? [],
      ),
    ),
    files: latest(items.flatMap((item) => filesTouched(item))).map((path) =>
      written.has(path) ? path : `${path} (perhaps)`,
    ),
    todos: plan?.todos.some(({ state }) => state !== "done") ? plan.todos.slice(-MAX_LISTED) : [],
    planWasStopped: stoppedLoops.values().some((index) => index >= (plan?.loop ?? Infinity)),
    stopped: outline.loops
      .slice(0, last + 1)
      .flatMap((loop, index) =>
        loop.abandoned && !shown.has(index)
          ? []
          : loop.items.filter(wasStopped).map((item) => ({ loop: index, item })),
      )
      .slice(-MAX_CALLS)
      .map(callOf),
    unfinished: [...failed.slice(-MAX_FAILED_CALLS), ...open.slice(-MAX_CALLS)].map(callOf),
    isRunning: session.loop(last)?.status === "running",
  });
}

/** Git reports a commit as `[branch 1a2b3c4] Subject`. */
function commitBranchIn(items: OutlineItem[], bodies: BodyLoader): string | undefined {
  const { commits, result } = items.findLast((item) => item.commits?.length) ?? {};
  const printed = result ? bodies.body(result).text.matchAll(/\[([^\s[]+) ([\da-f]{7,64})\]/g) : [];
  return [...printed].find(([, , sha]) => sha === commits?.at(-1)?.sha)?.[1];
}

/** Those up to `last` that the user cancelled or refused a step of. A compaction since does not lift that. */
function loopsStopped(loops: OutlineLoop[], last: number): Set<number> {
  const isStopped = ({ ending, items }: OutlineLoop): boolean =>
    ending?.kind === "cancelled" || items.some(wasStoppedByUser);
  return new Set(loops.flatMap((loop, index) => (index <= last && isStopped(loop) ? index : [])));
}

/** Each once, at its last place. */
function latest(all: string[]): string[] {
  return [...new Set(all.toReversed())].slice(0, MAX_LISTED).reverse();
}

/** Of more loops than any account has room for: the first and last requests, and the latest that are not routine. */
function worthReading({ outline }: OpenSession, loops: ContextLoop[]): ContextLoop[] {
  if (loops.length <= MAX_EXCHANGES) return loops;
  const asked = loops.filter(({ items }) => items.some(isRequest));
  const weighty = loops.filter(({ index, items }) => !isRoutine(outline.loops[index], items));
  const kept = new Set([asked[0], weighty[0], ...weighty.slice(-MAX_EXCHANGES), asked.at(-1), loops.at(-1)]);
  return loops.filter((loop) => kept.has(loop));
}
