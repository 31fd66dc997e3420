import { excerpt } from "../../../shared/text/excerpt.ts";
import type { Commit } from "../../stores/outline.ts";
import { GIT_ERROR, NOTHING_TO_COMMIT } from "./git-words.ts";
import { MAX_COMMAND_CHARS, type Step } from "./shell-steps.ts";

/** What a command line says of the commits that it may make. */
export type CommitPlan = {
  verbs: string[];
  /** The subjects that it spells out. */
  messages: string[];
  /** How many of its steps print `[main 1234abc] Subject` when they commit. */
  printers: number;
  /** Every commit that it can make has one of `messages`. */
  isStated: boolean;
  /** It does nothing but add and commit. */
  onlyCommits: boolean;
  /** It runs `git status`, whose words are also those of a commit with nothing to do. */
  showsStatus: boolean;
  /** A later step prints the new head: only if the commit worked, or whatever became of it. */
  listing?: "chained" | "loose";
  /** That step lists from the head down. */
  listsHead: boolean;
  /** How many commits it makes, if all are fixups and nothing hides what git says of a failure. Otherwise 0. */
  fixups: number;
  /** The hash that it goes to before its only commit. */
  startsAt?: string;
  /** The names of the new head in a push that runs only if the commit worked. */
  pushedAs: string[];
};

const MAX_COMMITS = 1000;
const VERBS = new Set<unknown>(["commit", "merge", "cherry-pick", "revert", "rebase", "am", "pull"]);
const MAKES_NONE = /^--(abort|quit|dry-run|no-commit|ff-only|help)$/;
/** A detached head has a name of several words, in the language that git prints. */
const SUMMARY =
  /^\[(?:[^\]\n(（]{0,20}HEAD[^\]\n(（]{0,20}?|\S+?)( \([^)\n]{1,40}\)|（[^）\n]{1,40}）)? ([0-9a-f]{7,64})\] ?(.*)((?:\n .*)*)/gm;
const WRAPPED_SUMMARY = /^(\[[^\]\n]{9,300}\] )(.+)\n(?!\[)(.+)/gm;
const SUMMARY_FILE =
  /^ (?:(?:create|delete) mode \d+|mode change \d+ => \d+|rename) (.{1,1000}?)(?: \(\d+%\))?$/gm;
/** What the wrapper `rtk` leaves of a summary. */
const SHORTENED = /^ok (?:✓ )?([0-9a-f]{7,64})$/gm;
/** A line of `git log --oneline` or `git rev-parse`, or the head of a whole entry. */
const LISTED =
  /^(?:commit ([0-9a-f]{7,64}).*\n(?:\w+: .*\n)+\n {4}(.*)|(?:\* )?([0-9a-f]{7,64})(?: (?:\(HEAD[^)\n]*\) )?(.*))?)$/gm;
const PUSHED = /^[ +]{0,4}[0-9a-f]{7,64}\.{2,3}([0-9a-f]{7,64}) +(\S+) -> /gm;
/** The wrapper `rtk` reports a failed commit in words of its own, and exits with 0. */
const REFUSED_BY_OTHERS = /^ok \(nothing to commit|\bhook\b.{0,80}\b(failed|exited)|^husky - |^FAILED: git/;
const REFUSAL = new RegExp(`${NOTHING_TO_COMMIT.source}|${REFUSED_BY_OTHERS.source}`, "im");
const FAILURE = new RegExp(`${GIT_ERROR.source}|${REFUSAL.source}`, "im");
const HOOK_REFUSAL = /\b(?:pre-commit|commit-msg) (?:script|hook) (?:failed|exited)/g;
const MESSAGE =
  /\bgit(?:\.exe["']?)? (?:-[Cc] (?:[^\s"']|"[^"\n]*"|'[^'\n]*'){1,400} |--\S+ ){0,9}commit\b(?:[^\n;&|]|&\d){0,400}?(?:(?:<<-? ?|\s-[a-z]*m @)(\S).{0,200}\r?\n\s*(.*)|\s(?:-[a-z]*m|--message)[ =]*(?:"(?!\$\(cat)((?:[^"\\\n]|\\.)*)|'([^'\n]*)|([\w\x80-\uffff][^\s;&|)"']*)))/g;
const FIXUP_SUBJECT = /^(fixup|squash|amend)! /;
/** What git itself prints around a commit that worked: warnings, and the lines of a short status. */
const UNALARMING = /^(warning: |hint: |([MADRCT?][ MDT?]| [MDT]) \S|\s*$)/;
const AT_HEAD = /^(?!--(all|reverse|skip)|--(format|pretty)=(t?format:)?%[PpTt])(-.*|\d+|\S*\.\.HEAD|HEAD)$/s;

/** The subjects that a command line gives its commits, but for those that the shell has yet to fill in. */
export function commitMessagesOf(command: string): string[] {
  return command
    .slice(0, MAX_COMMAND_CHARS)
    .matchAll(MESSAGE)
    .take(MAX_COMMITS)
    .map(([, quote = "", here, double, single, bare]) => {
      const literal = /['"\\]/.test(quote) ? here : single;
      const text = here ?? double ?? bare ?? "";
      return (literal ?? (/(?<!\\)[$`]/.test(text) ? "" : text.replace(/\\(["\\$`])/g, "$1"))).trim();
    })
    .filter(Boolean)
    .toArray();
}

/** Undefined for a command line that can make no commit. `branch` is the one that its repository starts on. */
export function commitPlanOf(command: string, steps: Step[], branch?: string | null): CommitPlan | undefined {
  const makers = steps.filter(mayMakeCommit);
  const last = makers.at(-1);
  if (!last) return undefined;
  const verbs = makers.map(({ words }) => words[1] ?? "");
  const messages = commitMessagesOf(command);
  const after = steps.slice(steps.indexOf(last) + 1);
  // What follows a commit that may be skipped runs without it too.
  const isSure = !/\|\|[\s({]*git\b/.test(command);
  const follows = (step: Step | undefined): boolean => {
    const between = step ? after.slice(0, after.indexOf(step)) : [];
    const isPlain = (one: Step): boolean => one.isChained && runs(one, /^(echo|git (push|status))\b/);
    return isSure && step?.isChained === true && between.every(isPlain);
  };
  const lister = after.find((step) => runs(step, /^git (log|show|rev-parse)$/));
  const push = after.find((step) => runs(step, /^git push$/));
  const isHeadOnly = lister?.words.slice(2).every((word) => AT_HEAD.test(word)) === true;
  const isAtHead = follows(lister) && isHeadOnly;
  const mayMove = steps.some((step) => runs(step, /^git (checkout|switch)/));
  const commitCount = verbs.filter((verb) => verb === "commit").length;
  return {
    verbs,
    messages,
    printers: makers.filter(printsSummary).length,
    isStated:
      messages.length >= commitCount &&
      makers.every((one) => one.words[1] === "commit" || !printsSummary(one)),
    onlyCommits: steps.every((step) => runs(step, /^(cd |git (add|commit|push)$)/)),
    showsStatus: steps.some((step) => runs(step, /^git status$/)),
    listing: !lister || lister.folder !== last.folder ? undefined : isAtHead ? "chained" : "loose",
    listsHead: isHeadOnly && !after.slice(0, lister && after.indexOf(lister)).some(movesHead),
    fixups: isSure && makers.every(isFixup) ? makers.length : 0,
    startsAt: makers.length === 1 ? startOf(last, steps) : undefined,
    pushedAs: follows(push) && push?.folder === last.folder ? ["HEAD", (!mayMove && branch) || "HEAD"] : [],
  };
}

export function mayMakeCommit({ words }: Step): boolean {
  return words[0] === "git" && VERBS.has(words[1]) && !words.some((word) => MAKES_NONE.test(word));
}

export function runs({ words }: Step, start: RegExp): boolean {
  return start.test(words.slice(0, 2).join(" "));
}

function movesHead(step: Step): boolean {
  return runs(step, /^(cd |pushd |popd|git (checkout|switch|reset))/);
}

/** A move that hides git's words may have failed unseen. */
function startOf(commit: Step, steps: Step[]): string | undefined {
  const move = steps.slice(0, steps.indexOf(commit)).findLast(movesHead);
  if (move?.words[0] !== "git" || move.folder !== commit.folder || move.redirects.length > 0)
    return undefined;
  return /^[0-9a-f]{7,64}$/.exec(move.words.at(-1) ?? "")?.[0];
}

function isFixup({ words, redirects }: Step): boolean {
  return (
    words[1] === "commit" && redirects.length === 0 && words.some((word) => /^--(fixup|squash)\b/.test(word))
  );
}

function printsSummary({ words: [, verb = "", ...rest] }: Step): boolean {
  if (verb === "commit") return !rest.some((word) => /^(-[asn]*q[a-zA-Z]*|--quiet)$/.test(word));
  const mayStop = rest.some((word) => /^(-i|-x|--(continue|skip|interactive|autosquash|exec))$/.test(word));
  return verb === "cherry-pick" || verb === "revert" || mayStop;
}

/** The commits that this output shows to have been made, and their files from the top of the repository. */
export function commitsPrinted(plan: CommitPlan, output: string): { commits: Commit[]; files: string[] } {
  const own = ownSummaries(plan, unwrapped(output, plan.messages));
  const commits = own.map(([, , sha = "", subject = ""]) => ({ sha, subject }));
  const found = [
    commits,
    shortenedCommits(plan, output),
    listedCommits(plan, output),
    pushedCommits(plan, output),
  ];
  return {
    commits: (found.find((some) => some.length > 0) ?? []).map(({ sha, subject }) => ({
      sha,
      subject: excerpt(subject),
    })),
    files: own.flatMap(([, , , , rest = ""]) =>
      Array.from(rest.matchAll(SUMMARY_FILE), ([, path = ""]) => unquoted(renamedTo(path))),
    ),
  };
}

/** Some agents log a terminal's screen, on which a long subject goes on in the next line. */
function unwrapped(output: string, messages: string[]): string {
  return output.replace(WRAPPED_SUMMARY, (lines: string, head: string, start: string, end: string) => {
    const whole = messages.find((message) => message === start + end || message === `${start} ${end}`);
    return whole === undefined ? lines : head + whole;
  });
}

/** A hook, a test or a file that the same command prints may show the commits of another repository. */
function ownSummaries(plan: CommitPlan, output: string): string[][] {
  const { messages, printers, isStated, onlyCommits, showsStatus } = plan;
  if (printers === 0) return [];
  const printed = [...output.matchAll(SUMMARY).take(MAX_COMMITS)];
  // Nothing else has printed, so this is git's own line, even if a hook has reworded its subject.
  if (onlyCommits && printed.length === 1 && printed[0]?.[0].trim() === output.trim()) return printed;
  const isNamed = ([, , , subject = ""]: string[]): boolean => messages.some((one) => subject.includes(one));
  const count = (pattern: RegExp): number => output.match(pattern)?.length ?? 0;
  if (isStated || count(HOOK_REFUSAL) + (showsStatus ? 0 : count(NOTHING_TO_COMMIT)) >= printers)
    return printed.filter(isNamed);
  // A test's repository begins with a root commit.
  return printed.filter((summary) => isNamed(summary) || summary[1] === undefined);
}

function shortenedCommits({ verbs, messages, isStated }: CommitPlan, output: string): Commit[] {
  const hashes = Array.from(output.matchAll(SHORTENED), ([, sha = ""]) => sha);
  if (hashes.length !== verbs.filter((verb) => verb === "commit").length) return [];
  return hashes.map((sha, at) => ({ sha, subject: (isStated && messages[at]) || "" }));
}

export function commitsListed(output: string): Commit[] {
  return Array.from(output.matchAll(LISTED), (match) => ({
    sha: match[1] ?? match[3] ?? "",
    subject: match[2] ?? match[4] ?? "",
  }));
}

/** A `refusal` is of the commit itself. An `error` may be any step's. */
export function failureIn({ showsStatus }: CommitPlan, output: string): "refusal" | "error" | undefined {
  const text = showsStatus ? output.replace(NOTHING_TO_COMMIT, "") : output;
  return !FAILURE.test(text) ? undefined : REFUSAL.test(text) ? "refusal" : "error";
}

/** `commit -q` and a merge print no hash. A listing in the same command has it, among those of older commits. */
function listedCommits(plan: CommitPlan, output: string): Commit[] {
  const { verbs, messages, isStated, listing } = plan;
  if (!listing) return [];
  const mergedAt = output.search(/^Merge made by /m);
  const listed = commitsListed(output.slice(Math.max(0, mergedAt)));
  const [head] = listed;
  if (mergedAt !== -1)
    return head && (listing === "chained" || head.subject.startsWith("Merge ")) ? [head] : [];
  if (!head || !verbs.includes("commit") || (listing === "loose" && FAILURE.test(output))) return [];
  const fixups = listedFixups(plan, listed, output);
  if (fixups.length > 0) return fixups;
  const named = messages.flatMap(
    (message) => listed.find(({ subject }) => excerpt(subject) === excerpt(message)) ?? [],
  );
  const isProven = listing === "chained" || hasMovedOn(plan, head);
  if (named.length > 0 || !isProven || verbs.at(-1) !== "commit") return named;
  const message = (isStated && messages.at(-1)) || "";
  const subject = head.subject || message;
  return subject.includes(message) ? [{ sha: head.sha, subject }] : [];
}

/** A fixup's subject is not in its command, and an earlier one looks the same, so nothing may hint at a failure. */
function listedFixups({ fixups, listsHead }: CommitPlan, listed: Commit[], output: string): Commit[] {
  const top = listed.slice(0, fixups);
  if (!listsHead || fixups === 0 || top.filter(({ subject }) => FIXUP_SUBJECT.test(subject)).length < fixups)
    return [];
  const otherLines = output.replace(LISTED, "").split("\n");
  return otherLines.every((line) => UNALARMING.test(line)) ? top.toReversed() : [];
}

/** A refused amend leaves the subject as it was, so only another hash shows that it worked. */
function hasMovedOn({ startsAt, listsHead }: CommitPlan, { sha }: Commit): boolean {
  return listsHead && startsAt !== undefined && !sha.startsWith(startsAt) && !startsAt.startsWith(sha);
}

function pushedCommits({ verbs, messages, isStated, pushedAs }: CommitPlan, output: string): Commit[] {
  if (pushedAs.length === 0 || verbs.at(-1) !== "commit") return [];
  const [, sha] = output.matchAll(PUSHED).find(([, , name = ""]) => pushedAs.includes(name)) ?? [];
  return sha ? [{ sha, subject: (isStated && messages.at(-1)) || "" }] : [];
}

/** Git writes a rename as `src/{old => new}/a.ts` or `old.ts => new.ts`. */
function renamedTo(path: string): string {
  return path
    .replace(/\{[^{}]* => ([^{}]*)\}/, "$1")
    .replace(/^.* => /, "")
    .replace("//", "/");
}

/** Git quotes a name with unusual characters, and writes their bytes in octal. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(
    /(?:\\[0-7]{3})+|\\(["\\])/g,
    (octals: string, escaped?: string) =>
      escaped ??
      Buffer.from(
        octals
          .split("\\")
          .slice(1)
          .map((octal) => parseInt(octal, 8)),
      ).toString(),
  );
}
