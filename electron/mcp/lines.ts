// How sessions and loops are named in every answer.
import type { Loop } from "../../shared/model/loop.ts";
import { displayTitle, type SessionSummary } from "../../shared/model/session.ts";
import { costText } from "../../shared/text/cost-text.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { timeText } from "../../shared/text/local-day.ts";
import { loopDuration, loopOrigin } from "../../shared/text/loop-text.ts";
import type { History } from "../service/masked-service.ts";

const TITLE_CHARS = 90;

/** Leaves out the facts that are missing. */
export function joined(...facts: (string | false | 0 | null | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}

export function sessionHeading(session: SessionSummary): string {
  const { key, updatedAt, parentKey } = session;
  const title = excerpt(displayTitle(session), TITLE_CHARS);
  return `# ${joined(key, timeText(updatedAt), parentKey && "sub-agent", title)}`;
}

export function sessionFacts(session: SessionSummary): string {
  const { loopCount, status, branch, pullRequest, parentKey } = session;
  return joined(
    formatCount(loopCount, "loop"),
    status && `last ${status}`,
    branch && `branch ${branch}`,
    pullRequest && `PR #${pullRequest.number}`,
    costText(session),
    parentKey && `started by ${parentKey}`,
  );
}

/** Gives the heading of any session by its key. */
export async function headings({ ask }: History): Promise<(key: string) => string> {
  const byKey = new Map((await ask("sessions", {})).sessions.map((session) => [session.key, session]));
  return (key) => {
    const session = byKey.get(key);
    return session ? sessionHeading(session) : `# ${key}`;
  };
}

export function loopFacts(loop: Loop): string {
  const { index, startedAt, status, cause, toolCalls, abandoned } = loop;
  return joined(
    `loop ${index + 1}`,
    startedAt && timeText(startedAt),
    cause ? `${status} (${cause.kind}): ${cause.message}` : status,
    abandoned && "abandoned",
    loopOrigin(loop),
    toolCalls && formatCount(toolCalls, "call"),
    loopDuration(loop),
  );
}

export function stepText(loop: number, item: number): string {
  return `loop ${loop + 1} step ${item + 1}`;
}
