import { STATUSES_AND_CAUSES } from "../../shared/model/status.ts";
import { FILTER_NAMES, type FilterName, withoutFilters } from "../../shared/search/query.ts";

const MAX_COMPLETIONS = 16;
const DAYS = ["today", "yesterday", "7d", "30d"];

const HINTS: Record<FilterName, string> = {
  status: "loops that ended this way, or for this cause",
  source: "sessions of one agent tool",
  project: "sessions in a repository or folder",
  branch: "sessions on a branch",
  pr: "sessions of a pull request, by its number",
  tag: "sessions that you gave this tag",
  machine: "sessions of one machine; local is this one",
  tool: "calls of one tool; bash is any shell",
  file: "edits of a file, or in a folder",
  commit: "the call that made a commit, by its hash",
  after: "from a day on, such as 2026-03-14 or 7d",
  before: "before a day",
};

export type Completion = { label: string; hint?: string; /** The whole query, completed. */ text: string };
export type KnownValues = (
  name: "source" | "project" | "branch" | "pr" | "tag" | "machine" | "tool",
) => string[];

/** Several plain words as one phrase. Apart, they are found in many long outputs that are about neither. */
export function asPhrase(text: string): Completion | undefined {
  const words = withoutFilters(text, [...FILTER_NAMES]).trim();
  if (!/\s/.test(words) || text.includes('"') || !text.includes(words)) return undefined;
  const label = `"${words}"`;
  return { label, hint: "only these words in a row", text: text.replace(words, () => label) };
}

/** Ways to finish the filter that the text ends in. An empty text offers every filter. */
export function completionsFor(text: string, known: KnownValues): Completion[] {
  const start = text.search(/\S*$/);
  const [before, last] = [text.slice(0, start), text.slice(start).toLowerCase()];
  const name = FILTER_NAMES.find((candidate) => last.startsWith(`${candidate}:`));
  if (!name) {
    if (text !== "" && last.length < 2) return [];
    return FILTER_NAMES.filter((candidate) => candidate.startsWith(last)).map((candidate) => ({
      label: `${candidate}:`,
      hint: HINTS[candidate],
      text: `${before}${candidate}:`,
    }));
  }
  if (name === "file" || name === "commit") return [];
  const typed = last.slice(name.length + 1).replace(/^"/, "");
  const values =
    name === "status" ? STATUSES_AND_CAUSES : name === "after" || name === "before" ? DAYS : known(name);
  if (values.some((value) => value.toLowerCase() === typed)) return [];
  return values
    .filter((value) => value.toLowerCase().includes(typed))
    .slice(0, MAX_COMPLETIONS)
    .map((value) => `${name}:${/\s/.test(value) ? `"${value}"` : value}`)
    .map((label) => ({ label, text: `${before}${label} ` }));
}
