import { LOCAL } from "../model/machine.ts";
import type { SessionSummary } from "../model/session.ts";
import { hasTag } from "../model/tags.ts";
import { foldPath } from "./fold-case.ts";

/** A session has to fit one value of each list that has any. */
export type SessionFilter = {
  /** The start of a status or a cause that any of its loops has. */
  statuses?: string[];
  /** A source's name, or the start of one. */
  sources?: string[];
  /** A part of its folder or its repository's, or else of its agent's name. */
  projects?: string[];
  /** Its branch's whole name, or whole parts of it between slashes. */
  branches?: string[];
  /** A pull request's number, with or without `#`, or address. */
  pullRequests?: string[];
  /** A machine's whole name, or `local`. */
  machines?: string[];
  /** Unix milliseconds. The time from its start to its last activity has to overlap this range, which leaves out `before`. */
  since?: number;
  before?: number;
  starred?: boolean;
  /** A whole tag, in any case. */
  tags?: string[];
  /** Only the archived sessions, or only the others. Both if it is left out. */
  archived?: boolean;
};

/** The one meaning of a filter, in the tree, in search and on the command line. */
export function passes(
  {
    statuses,
    sources,
    projects,
    branches,
    pullRequests,
    machines,
    since = -Infinity,
    before = Infinity,
    starred,
    tags,
    archived,
  }: SessionFilter,
  session: SessionSummary,
): boolean {
  const { repository, branch, pullRequest, earlierPullRequests = [] } = session;
  const allows = (values: string[] | undefined, test: (value: string) => boolean): boolean =>
    !values?.length || values.some((value) => test(value.toLowerCase()));
  return (
    (!starred || session.starred === true) &&
    session.updatedAt >= since &&
    (session.startedAt ?? session.updatedAt) < before &&
    (archived === undefined || archived === Boolean(session.archived)) &&
    isAmong(machines, session.machine) &&
    allows(tags, (value) => [value, value.replace(/^#/, "")].some((tag) => hasTag(session.tags, tag))) &&
    allows(statuses, (value) =>
      [...session.statuses, ...session.causes].some((name) => name.startsWith(value)),
    ) &&
    allows(sources, (value) => session.source.startsWith(value)) &&
    allows(projects, (value) => {
      const part = foldPath(value);
      return [session.project ?? session.agent, repository].some(
        (name) => name && foldPath(`${name}/`).includes(part),
      );
    }) &&
    allows(branches, (value) => branch !== null && `/${branch.toLowerCase()}/`.includes(`/${value}/`)) &&
    allows(pullRequests, (value) =>
      earlierPullRequests
        .concat(pullRequest ?? [])
        .some(({ number, url }) => [`${number}`, `#${number}`, url.toLowerCase()].includes(value)),
    )
  );
}

/** An empty list takes every machine. Without a name, it is this one. */
export function isAmong(machines: string[] | undefined, name = LOCAL): boolean {
  return !machines?.length || machines.some((one) => one.toLowerCase() === name.toLowerCase());
}
