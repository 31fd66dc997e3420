// A call may give a command as a list of words, and only the whole line shows which of them is a password.
import { asString, parseJsonOrUndefined } from "../files/json-value.ts";
import { findSecrets } from "./find-secrets.ts";
import type { Finding } from "./finding.ts";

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
  return commandLinesIn(parseJsonOrUndefined(json))
    .flatMap((line) => findSecrets(line))
    .flatMap(({ secret }) => {
      const written = JSON.stringify(secret.value).slice(1, -1);
      const findings: Finding[] = [];
      for (let start = -1; (start = json.indexOf(`${written}"`, start + 1)) !== -1;)
        findings.push({ start, end: start + written.length, secret });
      return findings;
    });
}

function isWords(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((word) => typeof word === "string");
}
