import { type CommonOptions, connect } from "../connection.ts";
import { type FilterOptions, filterOf } from "../filter-options.ts";
import { printJson, printLines } from "../output.ts";
import { reportEmpty, reportFaults } from "../report-faults.ts";
import { sessionJson } from "../session-json.ts";

export async function list(options: CommonOptions & FilterOptions & { archived?: boolean }): Promise<number> {
  await using service = await connect(options);
  const filter = await filterOf(options, service);
  const { sessions: matches } = await service.ask("sessions", filter);
  const sessions = matches.filter(({ archived }) => options.archived || !archived);
  if (options.json) await printJson(sessions.map(sessionJson));
  else await printLines((await import("../print-tree.ts")).treeLines(sessions));
  if (sessions.length === 0 && !options.json)
    await reportEmpty(service, filter, "Only archived sessions match. Add --archived to list them.");
  return reportFaults(service.faults);
}
