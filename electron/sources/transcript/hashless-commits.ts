import { excerpt } from "../../../shared/text/excerpt.ts";
import type { HashlessCommit } from "../../stores/outline.ts";
import { type CommitPlan, failureIn, mayMakeCommit, runs } from "./commits.ts";
import type { Step } from "./shell-steps.ts";

/** Each is traced through the steps after it. */
const MAX_COMMITS = 50;
const GIVES_MESSAGE = / (-[a-z]*m|--message|(-[a-z]*F|--file)[ =]?-( |$))/;
const AND = /^&&\n*$/;
const AND_OR_PIPE = /^(&&|\|)\n*$/;
const END = /^[;\n]*$/;
/** Claude Code takes an exit status of 1 from a line that ends with one of these for an answer, not a failure. */
const ANSWERS_BY_STATUS = /^(e?grep|rg|diff|find|test|\[\[?|git (diff|grep))( |$)/;
const PUSH_RAN = /^To \S+\n [ !*+=]/m;
/** What `| tail` leaves of git's summary. */
const SUMMARY_END = /(?:^|\n) (?:\d+ files? changed\b|(?:create|delete) mode \d+ ).*\s*$/;

/**
 * The commits whose subject a command line gives, and that something other than a hash can prove: its exit status,
 * the words of a step that runs only after the commit worked, or the end of git's summary.
 */
export function hashlessCommits(plan: CommitPlan, allSteps: Step[], output: string): HashlessCommit[] {
  const steps = allSteps.filter(({ words }) => words.length > 0);
  const commits = steps.filter((step) => mayMakeCommit(step) && step.words[1] === "commit");
  const hasMessages =
    commits.length === plan.messages.length &&
    commits.every(({ words }) => GIVES_MESSAGE.test(words.join(" ")));
  const failure = failureIn(plan, output);
  if (!hasMessages || commits.length > MAX_COMMITS || failure === "refusal") return [];
  const hasSummary =
    commits.length === 1 &&
    steps.every((step) => runs(step, /^(cd |tail\b|git (add|commit)$)/)) &&
    SUMMARY_END.test(output);
  return commits.flatMap((commit, number): HashlessCommit | [] => {
    const subject = excerpt(plan.messages[number] ?? "");
    if (hasSummary && !failure) return { subject, provenBy: "output" };
    const at = steps.indexOf(commit);
    if (steps[at - 1]?.joiner.includes("||")) return [];
    const chain = chainAfter(steps, at);
    if (chain.some((step) => hasRun(step, steps, output))) return { subject, provenBy: "output" };
    const last = chain.at(-1) ?? commit;
    const setsStatus =
      last === steps.at(-1) &&
      END.test(last.joiner) &&
      !runs(last, ANSWERS_BY_STATUS) &&
      !steps.some((step) => runs(step, /^(exit|return)( 0)?$/));
    return setsStatus && !failure ? { subject, provenBy: "status" } : [];
  });
}

/** The steps that run only if this one worked. */
function chainAfter(steps: Step[], at: number): Step[] {
  if (!AND.test(steps[at]?.joiner ?? "")) return [];
  const end = steps.findIndex(({ joiner }, index) => index > at && !AND_OR_PIPE.test(joiner));
  return steps.slice(at + 1, end === -1 ? undefined : end + 1);
}

/** Whether the output has words that no other step would print. */
function hasRun(step: Step, steps: Step[], output: string): boolean {
  const isOnly = (start: string): boolean =>
    !steps.some((other) => other !== step && other.words.join(" ").startsWith(start));
  if (runs(step, /^git push$/)) return PUSH_RAN.test(output) && isOnly("git push");
  const text = step.words[0] === "echo" ? step.words.slice(1).join(" ") : "";
  return /\w{2}/.test(text) && `\n${output}\n`.includes(`\n${text}\n`) && isOnly(`echo ${text}`);
}
