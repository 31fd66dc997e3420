import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

const WINDOW_CHARS = 256_000;
/** More than the longest secret, so that each lies whole in some window. */
const OVERLAP_CHARS = 12_000;

// The rule left out obeys "secretlint-disable" comments, which any web page can put in a session.
const config = {
  rules: rules
    .filter((rule) => rule.meta.id !== "@secretlint/secretlint-rule-filter-comments")
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })),
};

// What the preset misses because it expects source files, not an agent's output.
const TRANSCRIPT_PATTERNS = [
  // A private key with line numbers or diff signs in it, or without its end.
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?=[^\0]{0,200}?[A-Za-z0-9+/]{40})(?:[^\0]{0,10000}?-----END [A-Z ]{0,40}-----|(?:[^\0]{0,80}?[A-Za-z0-9+/=]{40,80}){1,130})/g,
  // Model providers' keys and login tokens, whose lengths change often.
  /(?<![\w-])sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,400}|[A-Za-z0-9]{32,400})/g,
  /(?<![\w-])AIza[\w-]{35}/g,
  /(?<![\w-])eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,1000}/g,
  /(?<=\bauthorization["' ]{0,2}: ["' ]{0,2}(?:bearer|basic|token) )[\w.+/=~-]{20,4000}/gi,
  /(?<=\bapi-key["' ]{0,2}: ["' ]{0,2})[\w.+/=~-]{20,4000}/gi,
  // A login in any URL; the preset knows a few schemes, and only hosts with a dot. `$` starts a variable.
  /(?<=:\/\/)[^\s:/?#@"'<>]{0,200}:(?![${])[^\s/?#@"'<>]{6,200}(?=@)/g,
];

// It would keep a record of every scan for the life of the process.
secretLintProfiler.setEnabled(false);

/** Every recognisable secret in the texts, as it is spelled there. */
export async function findSecrets(texts: string[]): Promise<Set<string>> {
  const all = texts.join("\n\0\n");
  const secrets = new Set<string>();
  for (let start = 0; start < all.length; start += WINDOW_CHARS) {
    const window = all.slice(start, start + WINDOW_CHARS + OVERLAP_CHARS);
    // In JSON, the "n" of an escaped newline would hide the start of a key. Blanks keep the positions.
    const content = window.replace(/\\[nrt"]/g, "  ");
    for (const [from, to] of await rangesOfSecrets(content)) secrets.add(window.slice(from, to));
  }
  return secrets;
}

async function rangesOfSecrets(content: string): Promise<[number, number][]> {
  const { messages } = await lintSource({
    source: { content, filePath: "session.txt", contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  const reported = messages.map(({ range: [from, to], data = {} }): [number, number] => {
    // Some rules give the secret's length but the position of the name before it.
    const secret = Object.values(data).find((value) => String(value).length === to - from);
    const start = typeof secret === "string" ? Math.max(from, content.indexOf(secret, from)) : from;
    return [start, start + to - from];
  });
  const matched = TRANSCRIPT_PATTERNS.flatMap((pattern) =>
    Array.from(content.matchAll(pattern), ({ index, 0: text }): [number, number] => [
      index,
      index + text.length,
    ]),
  );
  return [...reported, ...matched];
}
