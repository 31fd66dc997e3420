import { parseJsonOrUndefined } from "../../../files/json-value.ts";
import { readDocument } from "../../../files/log-bytes.ts";
import { callOf, type Entry, promptOf, replyOf, wordsOf } from "./entries.ts";

// The first transcripts were plain text. Quoted text can imitate its lines, so a prompt lasts until its closing tag.

const START = /^\s*user: *\r?\n\s*(<\w+>|\[Image\])/;
const SPEAKER = /^(user|assistant): *$/;
const MARK = /^\[(Thinking|Tool call|Tool result)\] ?(.*)/s;
const ARGUMENT = /^ {2}(-?\w+): ?(.*)/s;
/** The arguments that are not text, of those that a view needs. */
const IN_JSON = new Set(["todos", "merge", "edits"]);

type Section = { mark: string; lines: string[] };

export function claimsText(head: string, path: string): boolean {
  return START.test(head) && (head.includes("<user_query>") || /\.txt(\.zst)?$/.test(path));
}

export function entriesOfText(path: string): Entry[] {
  const sections: Section[] = [];
  let isInQuery = false;
  for (const line of readDocument(path).split(/\r?\n/)) {
    const current = sections.at(-1);
    const [, mark, rest = ""] = (current?.mark !== "user:" && MARK.exec(line.trimEnd())) || [];
    if (!isInQuery && SPEAKER.test(line)) sections.push({ mark: line.trimEnd(), lines: [] });
    else if (mark) sections.push({ mark, lines: [rest] });
    else current?.lines.push(line);
    if (current?.mark === "user:" && line.includes("user_query>"))
      isInQuery = !line.includes("</user_query>");
  }
  return sections.flatMap((section, index) => entriesOfSection(section, sections[index + 1]));
}

function entriesOfSection({ mark, lines }: Section, next?: Section): Entry[] {
  const [first = "", ...rest] = lines;
  switch (mark) {
    case "user:":
      return promptOf(lines.join("\n"));
    case "Tool call": {
      // A patch has no named arguments, and starts right after the tool's name.
      const patchAt = first.indexOf("*** Begin Patch");
      if (patchAt === -1) return [callOf(first.trim(), argumentsOf(rest))];
      return [callOf(first.slice(0, patchAt).trim(), lines.join("\n").slice(patchAt).trimEnd())];
    }
    case "Tool result":
      return replyOf(rest.join("\n"));
    case "Thinking":
      if (next?.mark === "Tool call") return wordsOf("thinking", lines.join("\n"));
      // Nothing marks where a thought ends, so where an answer has to follow, that is all but the first line.
      return [...wordsOf("thinking", first), ...wordsOf("reply", rest.join("\n"))];
    default:
      return replyOf(lines.join("\n"));
  }
}

/** Nothing marks where a value ends, so what looks like an argument within the text of a file is none. */
function argumentsOf(lines: string[]): Record<string, unknown> {
  const values = new Map<string, string[]>();
  let current: string[] = [];
  for (const line of lines) {
    const [, name, value = ""] = ARGUMENT.exec(line) ?? [];
    const isInText = values.has("contents") || (values.has("old_string") && name !== "new_string");
    if (name && !values.has(name) && !isInText) values.set(name, (current = [value]));
    else current.push(line);
  }
  return Object.fromEntries(
    values.entries().map(([name, value]) => {
      const text = value.join("\n").trimEnd();
      return [name, IN_JSON.has(name) ? (parseJsonOrUndefined(text) ?? text) : text];
    }),
  );
}
