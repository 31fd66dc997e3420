import { realpathSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import type { Input } from "../../shared/ipc/contract.ts";
import { ProblemError } from "../../shared/problem.ts";
import { pathEnd } from "../../shared/text/path-end.ts";
import { fullPath } from "../catalog/changes/places.ts";
import { Checkouts } from "../catalog/session/checkouts.ts";
import type { Session } from "../catalog/session/session.ts";
import { expandHome, type Host } from "../files/host.ts";
import { asRemote } from "../sources/transcript/git-facts.ts";
import { readSideText } from "../stores/side-file.ts";
import { blameTargetAt, fileAndLine, sizeOf } from "./blame-target.ts";

/** The repository that a folder belongs to, with all its worktrees and subfolders, or else that folder alone. */
export class ProjectScope {
  readonly #folder: string;
  readonly #host: Host;
  readonly #checkouts: Checkouts;
  readonly #repository: string | undefined;
  readonly #origin: string | undefined;

  constructor(folder: string, host: Host) {
    this.#folder = folder;
    this.#host = host;
    this.#checkouts = new Checkouts(host);
    const checkout = this.#checkouts.of(folder);
    this.#repository = checkout.kind === "main" ? checkout.folder : undefined;
    this.#origin = this.#repository && originOf(this.#repository);
  }

  /** A sub-agent that names no folder goes with its parent. */
  sessionsAmong(sessions: Session[]): Session[] {
    const keys = new Set<string | undefined>(
      sessions.filter((one) => this.#holds(one)).map(({ key }) => key),
    );
    // The catalog may have put them under another clone.
    const repository = this.#repository ?? this.#folder;
    return sessions
      .filter(({ key, summary }) => keys.has(summary.project === null ? summary.parentKey : key))
      .map((session) => ({ ...session, summary: { ...session.summary, repository } }));
  }

  /**
   * Reads a file only if it really lies in the project, or in one of the `others`. Of any other file, nothing tells
   * whether it exists.
   */
  blameTarget(name: string, others: string[]): Input<"blameFile"> {
    const [path, line] = fileAndLine(name);
    const absolute = resolve(this.#folder, expandHome(path, this.#host.homeDir));
    const contains = (file: string): boolean =>
      [this.#folder, ...others].some((project) => this.#contains(project, file));
    if (contains(absolute) && sizeOf(absolute) !== undefined && contains(realpathSync(absolute)))
      return blameTargetAt(path, absolute, line, this.#host);
    if (line === undefined) return { path, found: { paths: [absolute] } };
    throw new ProblemError("not-found", `This project has no file ${path}, so its lines cannot be read.`);
  }

  /** The catalog's own grouping is partly a guess, which will not do for what goes to a model. */
  #holds({ header: { project, isProjectGuessed, otherProjects = [], remote } }: Session): boolean {
    if (project === null || isProjectGuessed) return false;
    return [project, ...otherProjects].every((folder) => this.#holdsFolder(folder, remote));
  }

  #holdsFolder(project: string, remote: string | undefined): boolean {
    if (this.#repository === undefined) return fullPath(project) === fullPath(this.#folder);
    const { kind, folder } = this.#checkouts.of(project);
    if (kind !== "worktree") return fullPath(folder) === fullPath(this.#repository);
    // A deleted worktree is only named after its repository, so it has to have logged the remote as well.
    return remote !== undefined && remote === this.#origin && pathEnd(folder) === pathEnd(this.#repository);
  }

  #contains(project: string, file: string): boolean {
    const { kind, folder } = this.#checkouts.of(project);
    return kind === "main"
      ? this.#checkouts.of(dirname(file)).folder === folder
      : file.startsWith(project + sep);
  }
}

function originOf(repository: string): string | undefined {
  const config = readSideText(join(repository, ".git", "config")) ?? "";
  return asRemote(/^\[remote "origin"\][^[]*?^\s*url\s*=(.+)/m.exec(config)?.[1]);
}
