import { excerpt } from "../../../shared/text/excerpt.ts";
import type { Commit, OutlineItem } from "../../stores/outline.ts";
import { type CommitPlan, commitsListed, failureIn } from "./commits.ts";

/** A call that ran `git commit` in this folder, if that is known, and the files that it added. */
type CommitCall = { item: OutlineItem; folder?: string; staged: string[] };

const MAY_HAVE_WORKED = new Set<unknown>(["ok", "returned", "background"]);

/** Commits whose own output has no hash, as with `-q` or a hook that prints too much, until a later listing gives it. */
export class QuietCommits {
  readonly #bySubject = new Map<string, CommitCall>();

  get areAwaited(): boolean {
    return this.#bySubject.size > 0;
  }

  /** Takes each piece of a committing call's output, once the commits that it shows are in the item. */
  note(call: CommitCall, plan: CommitPlan, output: string): void {
    const hasFailed = failureIn(plan, output) !== undefined;
    for (const subject of plan.messages.map((message) => excerpt(message))) {
      if (!hasFailed) this.#bySubject.set(subject, call);
      else if (this.#bySubject.get(subject)?.item === call.item) this.#bySubject.delete(subject);
    }
    for (const { subject } of call.item.commits ?? []) this.#bySubject.delete(subject);
  }

  /** The awaited commits in a listing that ran in this folder. Of several with one subject, the first is the newest. */
  takeListed(folder: string, output: string): (CommitCall & { commit: Commit })[] {
    return commitsListed(output).flatMap((listed) => {
      const commit = { sha: listed.sha, subject: excerpt(listed.subject) };
      const call = this.#bySubject.get(commit.subject);
      if (call?.folder !== folder || !MAY_HAVE_WORKED.has(call.item.tool?.state)) return [];
      this.#bySubject.delete(commit.subject);
      return { ...call, commit };
    });
  }
}
