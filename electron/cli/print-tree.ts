import stringWidth from "fast-string-width";
import { displayTitle, type SessionSummary } from "../../shared/model/session.ts";
import { sessionAsOf } from "../../shared/model/time-as-of.ts";
import { agentName } from "../../shared/text/agent-name.ts";
import { branchText } from "../../shared/text/branch-text.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { formatDuration } from "../../shared/text/format-duration.ts";
import { timeText } from "../../shared/text/local-day.ts";
import { type CommonOptions, connect } from "./connection.ts";
import { flow, terminalColumns } from "./flow.ts";
import { plain, printLines, statusText, styled } from "./output.ts";
import { reportFaults } from "./report-faults.ts";
import { stateNotes } from "./session-notes.ts";

const STATUS_WIDTH = 11;
const TITLE_START = STATUS_WIDTH + 4;
const TITLE_WIDTH = 48;
const MIN_TITLE_WIDTH = 16;

/** Repositories, their sessions in the order given, and sub-agents under their parents. */
export function treeLines(sessions: SessionSummary[], columns = terminalColumns()): string[] {
  const keys = new Set(sessions.map((session) => session.key));
  const childrenOf = Map.groupBy(sessions, (session) => session.parentKey);
  const drawn = new Set<SessionSummary>();
  const draw = (session: SessionSummary, depth: number): string[] => {
    if (drawn.has(session)) return [];
    drawn.add(session);
    return [
      row(session, depth, columns),
      ...(childrenOf.get(session.key) ?? []).flatMap((child) => draw(child, depth + 1)),
    ];
  };
  const isRoot = (session: SessionSummary): boolean =>
    session.parentKey === undefined || !keys.has(session.parentKey);
  const groups = new Map<string, string[]>();
  // The second pass finds sessions whose parents form a cycle.
  for (const session of [...sessions.filter(isRoot), ...sessions]) {
    if (drawn.has(session)) continue;
    const name = session.repository ?? agentName(session);
    const lines = groups.get(name) ?? [styled("bold", plain(name))];
    lines.push(...draw(session, 0));
    groups.set(name, lines);
  }
  return [...groups.values()].flat();
}

function row(session: SessionSummary, depth: number, columns: number): string {
  const { uptimeSecs } = sessionAsOf(session, Date.now());
  const uptime = uptimeSecs === null ? "–" : formatDuration(uptimeSecs * 1000);
  const time = timeText(session.updatedAt);
  const allFacts = `${formatCount(session.loopCount, "loop").padStart(9)}  ${uptime.padStart(9)}  ${time}`;
  const roomBeside = (text: string): number => columns - TITLE_START - text.length - 2;
  const facts = roomBeside(allFacts) >= TITLE_WIDTH ? allFacts : time;
  const width = Math.max(MIN_TITLE_WIDTH, Math.min(TITLE_WIDTH, roomBeside(facts)));
  const indent = depth > 0 ? `${"  ".repeat(Math.min(depth, 5) - 1)}↳ ` : "";
  const title = fitted(
    indent + plain(excerpt(displayTitle(session).normalize(), width - indent.length)),
    width,
  );
  const branch = plain(branchText(session));
  const notes = [
    session.relative,
    session.lastSeenAt !== undefined && `last seen ${timeText(session.lastSeenAt)}`,
    ...stateNotes(session),
  ]
    .filter(Boolean)
    .join(", ");
  const isUnknown = session.status === null && session.loopCount > 0;
  const status = isUnknown ? "? unknown".padEnd(STATUS_WIDTH) : statusText(session.status, STATUS_WIDTH);
  const parts = [
    `  ${status}  ${title}`,
    styled("dim", facts),
    plain(session.key),
    branch && styled("dim", branch),
    notes && `(${plain(notes)})`,
  ];
  return flow(parts.filter(Boolean), "  ", TITLE_START, columns);
}

/** Cut or padded by a terminal's columns, of which a Chinese character or an emoji takes two. */
function fitted(title: string, columns: number): string {
  let width = stringWidth(title);
  if (width <= columns) return title + " ".repeat(columns - width);
  const characters = Array.from(new Intl.Segmenter().segment(title), ({ segment }) => segment);
  while (width >= columns) width -= stringWidth(characters.pop() ?? " ");
  return `${characters.join("")}…${" ".repeat(columns - width - 1)}`;
}

export async function printTree(options: CommonOptions): Promise<void> {
  await using service = await connect(options);
  const { sessions, total } = await service.ask("sessions", { archived: false });
  await printLines(
    sessions.length > 0
      ? treeLines(sessions)
      : [
          total > 0
            ? "Every session is archived. `loopscope list --archived` shows them."
            : "No sessions found. Add --demo to see some, or --dir to name a folder.",
        ],
  );
  reportFaults(service.faults);
}
