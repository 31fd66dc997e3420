import { LRUCache } from "lru-cache";
import { MAX_TITLE_CHARS } from "../../../../shared/limits.ts";
import type { SessionSummary } from "../../../../shared/model/session.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { formatDay, localTime } from "../../../../shared/text/local-day.ts";
import type { Catalog } from "../../../catalog/catalog.ts";
import { looksLikePassword, looksRandom } from "../../../masking/secret-values.ts";
import { bestTitle, withMark } from "./best-title.ts";
import { type Clues, cluesInSummary, cluesOf, cluesToSend } from "./clues.ts";
import { branchInWords, workBranch } from "./names.ts";
import { MAX_PHRASE_CHARS } from "./phrases.ts";

const MAX_REMEMBERED = 20_000;
/** Opening a larger log would hold up what the person is waiting for. */
const MAX_BACKGROUND_BYTES = 20_000_000;

type Suggestion = {
  title: string;
  /** The session that it was made for, since a key can pass to another. */
  of: Pick<SessionSummary, "startedAt" | "firstPrompt">;
  /** How far the session had come. Null for a title that is good enough to stay as the session grows. */
  stage: string | null;
  /** It may hold a secret. That does for a row, which would otherwise show the prompt, but not for saving. */
  isInDoubt: boolean;
};

/** Suggests titles that differ from the real and suggested ones in the same repository. */
export class TitleSuggestions {
  readonly #catalog: Catalog;
  readonly #made = new LRUCache<string, Suggestion>({ max: MAX_REMEMBERED });

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
  }

  /** Empty for a session that says nothing. */
  async titleFor(key: string, inBackground = false): Promise<string> {
    const summary = (this.#catalog.get(key) ?? (await this.#catalog.open(key))).summary;
    const { startedAt, firstPrompt, loopCount, status, sizeBytes } = summary;
    const isUnread = inBackground && sizeBytes > MAX_BACKGROUND_BYTES;
    const stage = `${loopCount} ${status} ${isUnread}`;
    const made = this.#made.get(key);
    const isSame = made?.of.startedAt === startedAt && made.of.firstPrompt === firstPrompt;
    if (isSame && (inBackground || !made.isInDoubt) && (isUnread || (made.stage ?? stage) === stage))
      return made.title;

    let clues = isUnread ? cluesInSummary(summary) : cluesOf(await this.#catalog.open(key));
    let choice = bestTitle(clues);
    const isInDoubt = mayHoldSecret(choice.title);
    if (isInDoubt && !inBackground) {
      clues = await cluesToSend(await this.#catalog.open(key));
      choice = bestTitle(clues);
    }
    const { title: best, isTelling, result } = choice;
    const title = this.#distinct(best, result, summary, clues);
    const of = { startedAt, firstPrompt };
    this.#made.set(key, {
      title,
      of,
      isInDoubt: isInDoubt && inBackground,
      stage: isTelling && !isUnread ? null : stage,
    });
    return title;
  }

  #distinct(
    best: string | undefined,
    result: string | undefined,
    summary: SessionSummary,
    clues: Clues,
  ): string {
    if (best === undefined) return "";
    const taken = this.#takenBeside(summary);
    const { pullRequest, startedAt, updatedAt } = summary;
    const when = startedAt ?? updatedAt;
    const branch = workBranch(clues);
    const isOwnBranch = branch && !branchInWords(branch).includes(best);
    const marks = [
      pullRequest && `PR #${pullRequest.number}`,
      isOwnBranch && best.length + branch.length < MAX_PHRASE_CHARS && branch,
      clues.files[0],
      formatDay(when),
      `${formatDay(when)}, ${localTime(when)}`,
    ];
    const variants = [
      best,
      result ?? best,
      ...marks.flatMap((mark) => (mark && !best.includes(mark) ? withMark(best, mark) : [])),
    ];
    let title = variants.find((variant) => !taken.has(variant.toLowerCase()));
    for (let count = 2; title === undefined; count++)
      if (!taken.has(`${best} (${count})`.toLowerCase())) title = `${best} (${count})`;
    return excerpt(title, MAX_TITLE_CHARS);
  }

  #takenBeside({ key, repository }: SessionSummary): Set<string | undefined> {
    const neighbours = this.#catalog
      .summaries()
      .filter((other) => other.repository === repository && other.key !== key);
    return new Set(
      neighbours.map((other) => (other.title ?? this.#made.peek(other.key)?.title)?.toLowerCase()),
    );
  }
}

/** Only the rest of the session can tell whether such a word is one. */
function mayHoldSecret(title = ""): boolean {
  return title.split(/[\s"'`,]/).some((word) => looksRandom(word) || looksLikePassword(word));
}
