import type { Status } from "../../../shared/model/status.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { SOURCES } from "../../sources/registry.ts";
import { type CommonOptions, connect } from "../connection.ts";
import { printJson, printLines, warn } from "../output.ts";
import { treeLines } from "../print-tree.ts";
import { reportFaults } from "../report-faults.ts";
import { sessionJson } from "../session-json.ts";

export async function list(options: CommonOptions & { status?: Status; source?: string }): Promise<number> {
  const { status, source } = options;
  const names = SOURCES.map(({ name }) => name);
  if (source !== undefined && !names.includes(source)) {
    throw new ProblemError(
      "invalid-input",
      `There is no source ${source}.`,
      `The sources are ${names.join(", ")}.`,
    );
  }
  await using service = await connect(options);
  const all = service.catalog.summaries();
  const sessions = all.filter(
    (session) => (!status || session.statuses.includes(status)) && (!source || session.source === source),
  );
  await (options.json ? printJson(sessions.map(sessionJson)) : printLines(treeLines(sessions)));
  if (sessions.length === 0 && !options.json) {
    warn(
      all.length > 0
        ? "No session matches."
        : "No sessions found. `loopscope doctor` shows where Loopscope looked; --dir names another folder.",
    );
  }
  return reportFaults(service.catalog);
}
