import type { Dimension } from "../../../shared/model/usage.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { calendarOf } from "../../../shared/text/calendar.ts";
import { daysOf } from "../../../shared/text/local-day.ts";
import { type CommonOptions, connect } from "../connection.ts";
import { type FilterOptions, filterOf } from "../filter-options.ts";
import { printJson, printLines, warn, write } from "../output.ts";
import { reportEmpty, reportFaults } from "../report-faults.ts";
import { isoTime } from "../session-json.ts";

type Options = CommonOptions & FilterOptions & { by: Dimension[]; tz?: string; csv?: boolean };

const LOST_CACHE_LOOPS = 10;

export async function usage({ by, tz, csv, ...options }: Options): Promise<number> {
  // Commander sees no conflict with an option of the whole program.
  if (csv && options.json) throw new ProblemError("invalid-input", "--csv cannot be used with --json.");
  await using service = await connect(options);
  // "today" is the zone's, which may be another date than this machine's.
  const now = tz === undefined ? Date.now() : Date.parse(`${calendarOf(tz)(Date.now()).day}T12:00`);
  const { since, before, ...filter } = await filterOf(options, service, now);
  const scope = {
    ...filter,
    ...daysOf(since, before),
    timeZone: tz,
  };
  const report = await service.ask("usage", { ...scope, by });
  const lost = await service.ask("lostCaches", { ...scope, limit: LOST_CACHE_LOOPS });
  const quotas = await service.ask("quotas", { sources: filter.sources, machines: filter.machines });

  if (options.json)
    await printJson({
      ...report,
      lostCaches: {
        ...lost,
        loops: lost.loops.map((one) => ({ ...one, loop: one.loop + 1, at: isoTime(one.at) })),
      },
      quotas: quotas.map((quota) => ({ ...quota, at: isoTime(quota.at), resetsAt: isoTime(quota.resetsAt) })),
    });
  else if (csv) await write((await import("../usage-csv.ts")).usageCsv(report.rows, by));
  else if (report.total.calls === 0)
    await reportEmpty(
      service,
      filter,
      "No model calls match. Some agents log no token counts, and copied work counts only once.",
    );
  else await printLines((await import("../usage-text.ts")).usageLines(report, by, lost, quotas));
  if (report.unpricedModels.length > 0)
    warn(
      `The cost leaves out ${report.unpricedModels.join(", ")}, for which no price is known. Give one under "prices" in settings.json, or in the window's Usage view.`,
    );
  return reportFaults(service.faults);
}
