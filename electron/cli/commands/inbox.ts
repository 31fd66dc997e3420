import { displayTitle } from "../../../shared/model/session.ts";
import { withoutBackticks } from "../../../shared/text/code-span.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { timeText } from "../../../shared/text/local-day.ts";
import { needSentence } from "../../../shared/text/need-text.ts";
import { type CommonOptions, connect } from "../connection.ts";
import { type FilterOptions, filterOf } from "../filter-options.ts";
import { flow } from "../flow.ts";
import { plain, printJson, printLines, styled } from "../output.ts";
import { reportEmpty, reportFaults } from "../report-faults.ts";
import { isoTime } from "../session-json.ts";

const KIND_WIDTH = 10;

export async function inbox(options: CommonOptions & FilterOptions & { older?: boolean }): Promise<number> {
  await using service = await connect(options);
  const filter = await filterOf(options, service);
  const all = await service.ask("inbox", { ...filter, withOlder: options.older });
  const { sessions } = await service.ask("sessions", {});
  const byKey = new Map(sessions.map((session) => [session.key, session]));
  const entries = all.flatMap((entry) => {
    const { key, kind, loop, at, shelf, cause, resetsAt } = entry;
    const session = byKey.get(key);
    if (!session || shelf === "dismissed") return [];
    const message = needSentence(entry, Date.now());
    const { repository, branch } = session;
    const about = {
      title: displayTitle(session),
      project: session.project ?? session.agent,
      repository,
      branch,
    };
    return {
      key,
      kind,
      loop: loop + 1,
      message,
      at,
      ...about,
      cause: cause?.kind ?? null,
      resetsAt: isoTime(resetsAt),
      older: shelf === "older",
    };
  });

  if (options.json) await printJson(entries.map((entry) => ({ ...entry, at: isoTime(entry.at) })));
  else if (entries.length === 0)
    await reportEmpty(
      service,
      filter,
      `Nothing needs you.${options.older ? "" : " --older also shows what is over a week old."}`,
    );
  else
    await printLines(
      entries.flatMap(({ key, kind, message, at, title, project, repository, branch }) => {
        const about = [
          " ".repeat(KIND_WIDTH) + excerpt(title, 60),
          repository ?? project,
          branch,
          timeText(at),
          key,
        ];
        return [
          styled("bold", kind.padEnd(KIND_WIDTH)) + plain(withoutBackticks(message)),
          styled(
            "dim",
            flow(
              about.flatMap((part) => (part ? plain(part) : [])),
              " · ",
              KIND_WIDTH,
            ),
          ),
        ];
      }),
    );
  return reportFaults(service.faults);
}
