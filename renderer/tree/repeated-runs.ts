import type { SessionSummary } from "../../shared/model/session.ts";
import type { Group } from "./arrange.ts";

const MIN_RUNS = 3;
const NAMES_OF_DAYS_AND_MONTHS =
  /\b(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?|Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b/g;
const HASHES_AND_UUIDS = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b[\da-f]{7,}\b/gi;

export type Runs = { id: string; sessions: SessionSummary[] };

// Kept, since the rows are listed again with every change and every click.
const patterns = new WeakMap<SessionSummary, string>();
const folded = new WeakMap<Group["sessions"], (SessionSummary | Runs)[]>();

/** Puts sessions that began with one prompt, but for numbers, ids and dates, in the place of the first of them. */
export function foldRuns(group: Group): (SessionSummary | Runs)[] {
  const entries = folded.get(group.sessions) ?? fold(group);
  folded.set(group.sessions, entries);
  return entries;
}

function fold({ id: groupId, sessions }: Group): (SessionSummary | Runs)[] {
  // A second loop means that a person took the session further.
  const candidates = sessions.filter(
    ({ firstPrompt, status, loopCount }) => firstPrompt && status !== "running" && loopCount === 1,
  );
  const stems = stemsOf(candidates.map(patternOf));
  const runsOf = new Map<SessionSummary, Runs>();
  for (const [stem, alike] of Map.groupBy(
    candidates,
    (session) => stems.get(patternOf(session)) ?? patternOf(session),
  )) {
    const runs = { id: `${groupId}\n${stem}`, sessions: alike };
    if (alike.length >= MIN_RUNS) for (const session of alike) runsOf.set(session, runs);
  }
  return [...new Set(sessions.map((session) => runsOf.get(session) ?? session))];
}

/** A long prompt is cut, and a longer number moves the cut. So a cut one is like those that start as it does. */
function stemsOf(all: string[]): Map<string, string> {
  const stems = new Map<string, string>();
  let stem: string | undefined;
  for (const start of [...new Set(all)]
    .filter((one) => one.endsWith("…"))
    .map((cut) => cut.slice(0, -1))
    .sort()) {
    if (stem === undefined || !start.startsWith(stem)) stem = start;
    stems.set(`${start}…`, stem);
  }
  return stems;
}

function patternOf(session: SessionSummary): string {
  const known = patterns.get(session);
  if (known !== undefined) return known;
  const prompt = session.firstPrompt ?? "";
  const lastSpace = prompt.lastIndexOf(" ");
  const isCutInWord = /^[\w-]+…$/.test(prompt.slice(lastSpace + 1)) && lastSpace > 0;
  const words = (isCutInWord ? `${prompt.slice(0, lastSpace)} …` : prompt)
    .replace(NAMES_OF_DAYS_AND_MONTHS, "0")
    .replace(HASHES_AND_UUIDS, "0")
    .replace(/\b[a-z_]*\d\w*/gi, "0")
    .replace(/0[0\s,.:/+-]*/g, "0");
  // Where there is no repository, a title is all that tells one job from another.
  const pattern = `${session.repository ?? session.title}\n${words}`;
  patterns.set(session, pattern);
  return pattern;
}
