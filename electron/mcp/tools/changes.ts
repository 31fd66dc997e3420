// The tools that say what was changed, and by whom.
import { posix } from "node:path";
import { z } from "zod";
import { editAddressOf } from "../../../shared/ipc/ask-diffs.ts";
import type { FileChange } from "../../../shared/model/changes.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { COMMIT_HASH } from "../../../shared/search/query.ts";
import { MOVED, NO_DIFF, NO_HASH } from "../../../shared/text/change-text.ts";
import { formatCount } from "../../../shared/text/format-count.ts";
import { timeText } from "../../../shared/text/local-day.ts";
import type { History } from "../../service/masked-service.ts";
import { key, placeOf, position } from "../arguments.ts";
import { headings, joined, stepText } from "../lines.ts";
import { describing, tool } from "../tool.ts";

const path = z.string().min(1).max(4096);
/** `:3`, `:3:9`, `:3-5`, `#L3` or `#L3-L5`. */
const LINES = /(?::L?|#L)(\d+)(?::\d+)?(?:\s?[-–,]\s?L?(\d+))?:?$/;

export const changes = tool({
  description: describing("sessionChanges"),
  input: {
    key,
    loop: position.describe("From 1."),
    file: path.optional().describe("Only the diffs of files with this in their path."),
  },
  none: "The log shows no such change.",
  async rows(input, history) {
    const { files, commits, pullRequests } = await history.ask(
      "sessionChanges",
      await placeOf(input, history),
    );
    const part = posix.normalize(input.file?.replaceAll("\\", "/") ?? "").replace(/^(?:\.\.?(?:\/|$))+/, "");
    const diffs = files
      .filter((file) => file.path.includes(part))
      .flatMap((file) =>
        file.changes.map((change) => ({
          under: `# ${file.relativePath}`,
          text: () => diffText(change, history),
        })),
      );
    if (input.file && diffs.length === 0 && files.length > 0)
      throw new ProblemError(
        "not-found",
        `No changed file has ${part} in its path.`,
        "Without `file`, the changed files are listed.",
      );
    if (input.file) return diffs;
    return [
      ...commits.map(({ sha, subject, loop }) => ({
        under: "# Commits",
        text: joined(`${sha ?? `(${NO_HASH})`} ${subject}`, `loop ${loop + 1}`),
      })),
      ...pullRequests.map(({ url }) => ({ under: "# Pull requests", text: url })),
      ...files.map((file) => ({
        under: "# Files, whose diffs follow",
        text: joined(file.relativePath, formatCount(file.changes.length, "change")),
      })),
      ...diffs,
    ];
  },
});

async function diffText(change: FileChange, { ask }: History): Promise<string> {
  const { loop, how } = change;
  const [diff] = how === "edited" ? await ask("diffs", { edits: [editAddressOf(change)] }) : [];
  const origin = `loop ${loop + 1}`;
  if (!diff) return joined(origin, NO_DIFF[how]);
  // The heading has the file's name.
  const hunks = diff.text.replace(/^--- .*\n\+\+\+ .*\n/, "").trimEnd();
  return `${joined(origin, diff.note, !diff.hasLineNumbers && "line numbers are not in the log")}\n${hunks}`;
}

export const blame = tool({
  description:
    "Finds the loops that changed a file, newest first, or the one that wrote a line or made a commit.",
  input: {
    target: path.describe("PATH, PATH:LINE or a commit's hash."),
    line: position.describe("Of the file as it is now."),
  },
  none: "No log shows that. If it exists, a person, a shell command or a rebase may have made it.",
  async rows({ target: given, line }, history) {
    const { ask, blameTarget } = history;
    const [, first = line, last = first] = LINES.exec(given) ?? [];
    const file = given.replace(LINES, "");
    const target = first === undefined ? file : `${file}:${first}`;
    if (last !== first)
      throw new ProblemError(
        "invalid-input",
        `Ask for one line at a time, as in ${target}, or for the whole file.`,
      );
    const commits = COMMIT_HASH.test(target) ? await ask("blameCommit", { sha: target }) : [];
    const found = commits.length > 0 ? commits : await ask("blameFile", blameTarget(target));
    const headingOf = await headings(history);
    const isOfMany = new Set(found.map((entry) => entry.path)).size > 1;
    return found.map(({ key, loop, item, at, prompt, how, path, isMoved, sha, subject }) => {
      const what = sha
        ? `${sha} ${subject}`
        : joined((isOfMany || isMoved) && path, isMoved && MOVED, how !== "edited" && NO_DIFF[how]);
      return {
        under: headingOf(key),
        text: `${joined(stepText(loop, item), timeText(at), what)}\n  ${prompt}`,
      };
    });
  },
});
