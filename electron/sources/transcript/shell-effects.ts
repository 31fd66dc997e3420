import { stripVTControlCharacters } from "node:util";
import type { ToolView } from "../../../shared/model/item.ts";
import type { PullRequest } from "../../../shared/model/session.ts";
import { asObject, asString } from "../../files/json-value.ts";
import type { Commit, Outline, OutlineItem } from "../../stores/outline.ts";
import { type CommitPlan, commitPlanOf, commitsPrinted, failureIn, runs } from "./commits.ts";
import { pullRequestsPrinted } from "./git-facts.ts";
import { hashlessCommits } from "./hashless-commits.ts";
import { QuietCommits } from "./quiet-commits.ts";
import { committedFrom, filesNamedBy, isScratch, mayWriteFiles, pathFrom } from "./shell-files.ts";
import { simplified, type Step, stepsOf, stringsOf } from "./shell-steps.ts";

const MAY_COMMIT_OR_OPEN = /\b(?:commit|merge|cherry-pick|revert|rebase|am|pull|create)\b/;
const MAY_LIST = /\b(?:log|show)\b/;
const SCRIPT_MAY_CHANGE = /g(?:it|h|lab)(?:\.exe)? /;
const OPENS_PULL_REQUEST = /create_(pull|merge)_request$/;
const OPENS = /^(gh pr create|glab mr (create|new)|git push .*merge_request\.create)\b/;
const PRINTS_ADDRESS = /^(gh (pr (list|view|status)|api|search) .*(url|URL)|glab (api|mr (list|view)) )/;
const NOT_OPENED = /^(pull request create failed|GraphQL: No commits between|aborted: )/m;
/** Its group is missing where a script computes the folder. */
const WORKDIR = /\bworkdir["']?\s*:\s*(?:["']([^"'\n]*))?/g;
/** phi-core's shell tool succeeds whatever its command did, and begins its output with this. */
const FAILED_STATUS = /^Exit code: -?[1-9]/;
const MAX_OUTPUT_CHARS = 200_000;
const MAX_NAMED_FILES = 500;

type Watched = {
  item: OutlineItem;
  isScript?: boolean;
  steps: Step[];
  /** Where the command starts, if that is known. */
  folder?: string;
  plan?: CommitPlan;
  /** A piece of its output hinted at a failure. */
  mayHaveFailed?: boolean;
  opens: number;
};

/** Finds the commits and pull requests that a session's commands made, and the files that they name as changed. */
export class ShellEffects {
  /** The calls whose output may show what they changed. */
  readonly #watched = new Map<unknown, Watched>();
  readonly #inBackground = new Map<string, Watched>();
  readonly #quiet = new QuietCommits();
  readonly #outline: Outline;

  constructor(outline: Outline) {
    this.#outline = outline;
  }

  get #project(): string {
    return pathFrom(".", this.#outline.header.project ?? ".");
  }

  /** Without a `folder` the call runs in the project's. */
  add(callId: string, item: OutlineItem, view: ToolView, input: unknown, folder = "."): void {
    // Some providers number the calls of each reply afresh.
    this.#watched.delete(callId);
    if (this.#inBackground.size > 0) this.#noteLook(callId, asObject(input));
    if (view.kind === "shell") {
      if (this.#mayTell(view.command))
        this.#watch(callId, { item, folder: pathFrom(this.#project, folder) }, [view.command]);
    } else if (view.kind !== "other") return;
    else if (typeof input === "string") {
      if (!SCRIPT_MAY_CHANGE.test(input) || !this.#mayTell(input)) return;
      const [own, ...others] = new Set(Array.from(input.matchAll(WORKDIR), ([, path = ""]) => path));
      const start = own === "" || others.length > 0 ? undefined : pathFrom(this.#project, own ?? folder);
      this.#watch(callId, { item, isScript: true, folder: start }, stringsOf(input));
    } else if (OPENS_PULL_REQUEST.test(item.label ?? ""))
      this.#watched.set(callId, { item, steps: [], opens: 1 });
  }

  needsOutputOf(callId: unknown): boolean {
    return this.#watched.has(callId);
  }

  /** From now on, the output of a call that names this task counts as the command's own. */
  runsAsTask(callId: string, taskId: string): void {
    const watched = this.#watched.get(callId);
    if (watched) this.#inBackground.set(taskId, watched);
  }

  /** Returns the pull request that the output links to, which may have been open already. */
  notePrinted(callId: unknown, output: () => string): PullRequest | undefined {
    const watched = this.#watched.get(callId);
    if (!watched) return undefined;
    const { item, steps, folder, plan, opens } = watched;
    const text = printedText(output(), watched.isScript);
    const { written, staged, gitFolder, logFolder } = filesNamedBy(steps, folder, text);
    const hasFailed = FAILED_STATUS.test(text);
    watched.mayHaveFailed ||= hasFailed;
    if (item.shellWrites) item.shellWrites = hasFailed ? undefined : this.#filesToKeep(written);
    const made = plan && commitsPrinted(plan, text);
    if (made?.commits.length)
      this.#addCommits(item, made.commits, [
        ...staged,
        ...committedFrom(gitFolder, this.#project, made.files.slice(0, MAX_NAMED_FILES), (below) =>
          this.#wroteIn(below),
        ),
      ]);
    if (plan) this.#quiet.note({ item, folder: gitFolder, staged }, plan, text);
    if (plan && !this.#isTrial(gitFolder, steps)) this.#noteHashless(watched, plan, staged, text);
    if (logFolder !== undefined && this.#quiet.areAwaited)
      for (const one of this.#quiet.takeListed(logFolder, text))
        this.#addCommits(one.item, [one.commit], one.staged);
    if (!plan && opens === 0) this.#watched.delete(callId);
    const linked = opens > 0 ? pullRequestsPrinted(text).slice(-opens) : [];
    if (linked.length === 0 || /(pull|merge) request .*already exists/.test(text)) return linked.at(-1);
    if (NOT_OPENED.test(text)) return undefined;
    item.pullRequests = linked;
    return linked.at(-1);
  }

  /** Most commands only read, and this test is all that they cost. */
  #mayTell(command: string): boolean {
    if (this.#quiet.areAwaited && MAY_LIST.test(command)) return true;
    return MAY_COMMIT_OR_OPEN.test(command) || mayWriteFiles(command);
  }

  #addCommits(item: OutlineItem, commits: Commit[], files: string[]): void {
    for (const commit of commits)
      if (!item.commits?.some(({ sha }) => sha.startsWith(commit.sha) || commit.sha.startsWith(sha)))
        (item.commits ??= []).push(commit);
    const hashless = item.hashlessCommits?.filter(
      ({ subject }) => !item.commits?.some((commit) => commit.subject.includes(subject)),
    );
    item.hashlessCommits = hashless?.length ? hashless : undefined;
    item.committed = this.#filesToKeep([...(item.committed ?? []), ...files]);
  }

  #wroteIn(folder: string): boolean {
    const isInside = (path: string): boolean => pathFrom(this.#project, path).startsWith(`${folder}/`);
    return this.#outline.loops.some(({ items }) =>
      items.some(({ tool, shellWrites }) => (tool?.writes ?? shellWrites)?.some(isInside)),
    );
  }

  /** A repository in a temporary folder, or one just made where only the shell knows, is no work of the session's. */
  #isTrial(gitFolder: string | undefined, steps: Step[]): boolean {
    return gitFolder === undefined
      ? steps.some((step) => runs(step, /^git (init|clone)$/))
      : isScratch(`${gitFolder}/`, this.#project);
  }

  #noteHashless(watched: Watched, plan: CommitPlan, staged: string[], text: string): void {
    const { item, steps, isScript } = watched;
    watched.mayHaveFailed ||= failureIn(plan, text) !== undefined;
    // How a script ended says nothing of one of its commands.
    const trustsStatus = !isScript && !watched.mayHaveFailed;
    const found = [...(item.hashlessCommits ?? []), ...hashlessCommits(plan, steps, text)].filter(
      ({ provenBy }) => trustsStatus || provenBy === "output",
    );
    const bySubject = Map.groupBy(found, ({ subject }) => subject).values();
    const hasAllHashes = (item.commits?.length ?? 0) >= plan.messages.length;
    item.hashlessCommits = hasAllHashes
      ? undefined
      : [...bySubject].flatMap(
          (same) => same.find(({ provenBy }) => provenBy === "output") ?? same.slice(0, 1),
        );
    this.#addCommits(item, [], item.hashlessCommits?.length ? staged : []);
  }

  /** A script's commands are its strings, of which any may be other text. */
  #watch(callId: string, call: Pick<Watched, "item" | "isScript" | "folder">, commands: string[]): void {
    const { item, isScript, folder } = call;
    const steps = commands.flatMap((command) => stepsOf(simplified(command)));
    const { written, gitFolder, logFolder } = filesNamedBy(steps, folder);
    if (!isScript) item.shellWrites = this.#filesToKeep(written);
    // Another folder may be on another branch.
    const branch = folder !== undefined && gitFolder === folder ? this.#outline.header.branch : undefined;
    const plan = commitPlanOf(commands.join("\n"), steps, branch);
    const opens = pullRequestsOpenedBy(steps);
    const mayGiveHash = logFolder !== undefined && this.#quiet.areAwaited;
    if (plan || opens > 0 || item.shellWrites || mayGiveHash)
      this.#watched.set(callId, { ...call, steps, plan, opens });
  }

  #filesToKeep(paths: string[]): string[] | undefined {
    if (paths.length === 0) return undefined;
    const project = this.#project;
    const kept = [...new Set(paths)].filter((path) => !isScratch(path, project));
    return kept.length > 0 ? kept.slice(0, MAX_NAMED_FILES) : undefined;
  }

  #noteLook(callId: string, input: Record<string, unknown>): void {
    const named = asString(input.task_id ?? input.bash_id ?? input.file_path ?? input.command) ?? "";
    const watched = this.#inBackground.get(/([\w-]{1,40})\.output\b/.exec(named)?.[1] ?? named);
    if (watched) this.#watched.set(callId, watched);
  }
}

/** None where a step prints a pull request's address whether or not one was opened. */
function pullRequestsOpenedBy(steps: Step[]): number {
  const lines = steps.map(({ words }) => (/^g(h|lab|it)$/.test(words[0] ?? "") ? words.join(" ") : ""));
  const opens = (line = ""): boolean => OPENS.test(line);
  const lists = (line: string, at: number): boolean =>
    PRINTS_ADDRESS.test(line) &&
    !(steps[at]?.isChained && opens(lines[at - 1]) && !line.startsWith("gh pr list"));
  return lines.some(lists) ? 0 : lines.filter(opens).length;
}

/** As the command printed it: a script passes it on in JSON strings, and a file viewer numbers its lines. */
function printedText(output: string, isScript = false): string {
  const ends =
    output.length > MAX_OUTPUT_CHARS
      ? `${output.slice(0, MAX_OUTPUT_CHARS / 2)}\n${output.slice(-MAX_OUTPUT_CHARS / 2)}`
      : output;
  const text = isScript ? ends.replace(/^(?:\{|\[\{| *").*/gm, (line) => stringsOf(line).join("\n")) : ends;
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, "\n")
    .replace(/^(?: *\d+[→\t]|<(?:stdout|output)>)/gm, "");
}
