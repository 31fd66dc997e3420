import { displayTitle } from "../../../shared/model/session.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { COMMIT_HASH } from "../../../shared/search/query.ts";
import { MOVED, NO_DIFF } from "../../../shared/text/change-text.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { timeText } from "../../../shared/text/local-day.ts";
import { currentHost } from "../../files/host.ts";
import { blameTarget, sizeOf } from "../../service/blame-target.ts";
import { type CommonOptions, connect } from "../connection.ts";
import { flow } from "../flow.ts";
import { plain, printJson, printLines, styled, warn } from "../output.ts";
import { reportFaults } from "../report-faults.ts";
import { isoTime } from "../session-json.ts";

export async function blame(name: string, options: CommonOptions): Promise<number> {
  if (name === "") throw new ProblemError("invalid-input", "Name a file, a line of one, or a commit.");
  const isCommit = COMMIT_HASH.test(name) && sizeOf(name) === undefined;
  const file = isCommit ? undefined : blameTarget(name, currentHost());
  await using service = await connect(options);
  const found = await (file ? service.ask("blameFile", file) : service.ask("blameCommit", { sha: name }));
  const { sessions } = await service.ask("sessions", {});
  const byKey = new Map(sessions.map((session) => [session.key, session]));
  const entries = found.map(({ key, loop, item: _item, relayed, ...facts }) => {
    const session = byKey.get(key);
    const title = session ? displayTitle(session) : "";
    return {
      key,
      loop: loop + 1,
      ...facts,
      title,
      subAgent: relayed !== undefined || session?.parentKey !== undefined,
      parentKey: session?.parentKey ?? null,
    };
  });

  if (options.json) await printJson(entries.map((entry) => ({ ...entry, at: isoTime(entry.at) })));
  else
    await printLines(
      entries.flatMap(
        ({ key, loop, at, prompt, title, subAgent, parentKey, how, path, isMoved, sha, subject }) => [
          flow([`${timeText(at)}  ${styled("bold", plain(excerpt(title, 60)))}`, plain(key)], "  ", 2),
          `  loop ${loop}  ${plain(prompt)}`,
          ...[
            sha ? `${sha} ${subject}` : path,
            isMoved && MOVED,
            !sha && how !== "edited" && NO_DIFF[how],
            subAgent && `By a sub-agent of ${parentKey ?? key}`,
          ].flatMap((text) => (text ? `  ${styled("dim", plain(text))}` : [])),
        ],
      ),
    );
  if (entries.length === 0) {
    if (!file)
      warn(
        `No log shows commit ${name} being made. A rebase or a squash gives a commit a new hash, and a quiet commit prints none.`,
      );
    else if (file.line)
      warn(`No edit in the logs wrote the present text of ${name}. A person or a shell command may have.`);
    else warn(`No log shows a change to ${name}.`);
  }
  return reportFaults(service.faults);
}
