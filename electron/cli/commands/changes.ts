import { askDiffs } from "../../../shared/ipc/ask-diffs.ts";
import type { ChangeCall, Diff, FileChange, SessionChanges } from "../../../shared/model/changes.ts";
import { isBySubAgent, NO_DIFF, NO_HASH } from "../../../shared/text/change-text.ts";
import { inert } from "../../../shared/text/inert.ts";
import { type CommonOptions, connectTo } from "../connection.ts";
import { plain, printJson, printLines, styled, warn } from "../output.ts";
import { isoTime } from "../session-json.ts";

type Diffs = Map<FileChange, Diff>;

export async function changes(name: string, options: CommonOptions & { loop?: number }): Promise<number> {
  await using service = await connectTo(name, options);
  const { key, ask } = service;
  const all = await ask("sessionChanges", { key, loop: options.loop && options.loop - 1 });
  const diffs = await askDiffs(
    all.files.flatMap((file) => file.changes),
    (input) => ask("diffs", input),
  );
  if (options.json) await printJson(changesJson(key, all, diffs));
  else if (all.files.length + all.commits.length + all.pullRequests.length === 0)
    warn("The log shows no changes.");
  else await printLines(changesLines(key, all, diffs));
  return 0;
}

function changesJson(key: string, all: SessionChanges, diffs: Diffs): object {
  const prompts = new Map(all.loops.map(({ loop, prompt }) => [loop, prompt]));
  const origin = ({ loop, call }: { loop: number; call: ChangeCall }): object => ({
    loop: loop + 1,
    at: isoTime(call.at),
    prompt: prompts.get(loop),
    key: call.key,
    subAgent: isBySubAgent(call, key),
  });
  const commits = all.commits.map((commit) => ({
    sha: commit.sha,
    subject: commit.subject,
    ...origin(commit),
  }));
  return {
    files: all.files.flatMap(({ path, relativePath, changes: list }) => {
      const edits = list.flatMap((change) => {
        const { text: diff, ...facts } = diffs.get(change) ?? {};
        return diff === undefined ? [] : { ...origin(change), diff, ...facts };
      });
      return edits.length > 0 ? { path, relativePath, edits } : [];
    }),
    filesWithoutDiff: all.files.flatMap(({ path, relativePath, changes: list }) =>
      list
        .filter((change) => !diffs.has(change))
        .map((change) => ({
          path,
          relativePath,
          ...origin(change),
          how: change.how,
          note: NO_DIFF[change.how],
        })),
    ),
    commits: commits.filter(({ sha }) => sha !== undefined),
    commitsWithoutHash: commits.filter(({ sha }) => sha === undefined),
    pullRequests: all.pullRequests.map(({ url }) => url),
  };
}

function changesLines(key: string, all: SessionChanges, diffs: Diffs): string[] {
  const prompts = new Map(all.loops.map(({ loop, prompt }) => [loop, prompt]));
  const origin = ({ loop, call }: { loop: number; call: ChangeCall }): string =>
    `loop ${loop + 1}${isBySubAgent(call, key) ? ", sub-agent" : ""}${call.key === key ? "" : ` ${call.key}`}`;
  const changeLines = (change: FileChange): string[] => {
    const diff = diffs.get(change);
    const notes = diff
      ? [diff.note, !diff.hasLineNumbers && "Line numbers are not in the log"]
      : [NO_DIFF[change.how]];
    return [
      ...[[origin(change), prompts.get(change.loop)].filter(Boolean).join(": "), ...notes].flatMap((text) =>
        text ? styled("dim", plain(`# ${text}`)) : [],
      ),
      ...(diff ? inert(diff.text).slice(0, -1).split("\n").map(coloured) : []),
    ];
  };
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [styled("bold", plain(title)), ...lines, ""] : [];
  return [
    ...all.files.flatMap((file) => section(file.relativePath, file.changes.flatMap(changeLines))),
    ...section(
      "Commits",
      all.commits.map(
        (commit) =>
          `${commit.sha ?? `(${NO_HASH})`} ${plain(commit.subject)}  ${styled("dim", plain(origin(commit)))}`,
      ),
    ),
    ...section(
      "Pull requests",
      all.pullRequests.map(({ url }) => plain(url)),
    ),
  ].slice(0, -1);
}

function coloured(line: string): string {
  if (!process.stdout.isTTY || !/^[-+]/.test(line)) return line;
  return styled(line.startsWith("+") ? "green" : "red", line);
}
