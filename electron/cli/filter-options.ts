import { homedir } from "node:os";
import { resolve } from "node:path";
import { LOCAL } from "../../shared/model/machine.ts";
import { ProblemError, unknownName } from "../../shared/problem.ts";
import { parsePeriod } from "../../shared/search/query.ts";
import { isAmong, type SessionFilter } from "../../shared/search/session-filter.ts";
import { expandHome } from "../files/host.ts";
import { sourceFilter } from "../service/source-filter.ts";
import type { Connection } from "./connection.ts";

export type FilterOptions = {
  status?: string[];
  source?: string[];
  project?: string[];
  branch?: string[];
  machine?: string[];
  since?: string;
  until?: string;
  tag?: string[];
  starred?: boolean;
};

const FROM_HERE = /^(\.\.?|~)([\\/]|$)/;

export async function filterOf(
  {
    status = [],
    source = [],
    project = [],
    branch = [],
    machine = [],
    tag = [],
    since,
    until,
    starred,
  }: FilterOptions,
  service: Connection,
  now = Date.now(),
): Promise<SessionFilter> {
  const [first, last] = [since, until].map((date) => (date === undefined ? null : parsePeriod(date, now)));
  if (first && last && last.end <= first.start)
    throw new ProblemError("invalid-input", `--since ${since} is after --until ${until}.`);
  if (machine.length > 0) {
    const names = [LOCAL, ...(await service.ask("settings", {})).machines.map(({ name }) => name)];
    for (const name of machine) if (!isAmong(names, name)) throw unknownName("machine", name, names);
  }
  return {
    statuses: status,
    sources: source.map(sourceFilter),
    projects: project.map((text) => (FROM_HERE.test(text) ? resolve(expandHome(text, homedir())) : text)),
    branches: branch,
    machines: machine,
    tags: tag,
    since: first?.start,
    before: last?.end,
    starred,
  };
}
