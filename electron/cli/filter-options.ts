import { LOCAL } from "../../shared/model/machine.ts";
import { unknownName } from "../../shared/problem.ts";
import { isAmong, type SessionFilter } from "../../shared/search/session-filter.ts";
import { sourceFilter } from "../service/source-filter.ts";
import type { Connection } from "./connection.ts";

export type FilterOptions = {
  status?: string[];
  source?: string[];
  project?: string[];
  branch?: string[];
  machine?: string[];
  /** Unix milliseconds: the start of the first day, and the end of the last. */
  since?: number;
  until?: number;
  tag?: string[];
  starred?: boolean;
};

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
): Promise<SessionFilter> {
  if (machine.length > 0) {
    const names = [LOCAL, ...(await service.ask("settings", {})).machines.map(({ name }) => name)];
    for (const name of machine) if (!isAmong(names, name)) throw unknownName("machine", name, names);
  }
  return {
    statuses: status,
    sources: source.map(sourceFilter),
    projects: project,
    branches: branch,
    machines: machine,
    tags: tag,
    since,
    before: until,
    starred,
  };
}
