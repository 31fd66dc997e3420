// A call may give a command as a list of words, and only the whole line shows which of them is a password.
import { asString, parseJsonOrUndefined } from "../files/json-value.ts";
import { findSecrets } from "./find-secrets.ts";
import type { Finding } from "./finding.ts";

const WORD_END = /",?$/gm;

/** Each list of words at any depth as a line, after the `command` beside it if that names the program. */
export function commandLinesIn(input: unknown): string[] {
  const lines: string[] = [];
  const pending = [input];
  for (const owner of pending) {
    if (typeof owner !== "object" || owner === null) continue;
    const program = ("command" in owner && asString(owner.command)) || "";
    for (const member of Object.values(owner))
      if (isWords(member)) lines.push(`${program} ${member.join(" ")}`);
      else pending.push(member);
  }
  return lines;
}

/** Their secrets, in the indented JSON of a call's input. Each ends its word. */
export function findInCommandWords(json: string): Finding[] {
  if (!json.includes('": [\n')) return [];
  const found = commandLinesIn(parseJsonOrUndefined(json)).flatMap((line) => findSecrets(line));
  const secrets = new Map(found.map(({ secret }) => [JSON.stringify(secret.value).slice(1, -1), secret]));
  // Looking for each secret by itself would go through the text once for each.
  const lengths = [...new Set(secrets.keys().map((written) => written.length))];
  return Array.from(json.matchAll(WORD_END)).flatMap(({ index: end }) =>
    lengths.flatMap((length) => {
      const secret = secrets.get(json.slice(end - length, end));
      return secret ? { start: end - length, end, secret } : [];
    }),
  );
}

function isWords(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((word) => typeof word === "string");
}
