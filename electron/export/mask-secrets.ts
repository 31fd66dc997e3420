import { withoutEscapes } from "../../shared/text/terminal-text.ts";
import { findSecrets } from "./find-secrets.ts";

const MASK = "[masked]";

/** An excerpt ends in an ellipsis, and the cut can leave half a secret that no rule knows. */
const EXCERPT_FIELDS = new Set(["title", "headline", "message", "prompt"]);
const CUT_WORD = /(?<![!-~])[!-~]{12,}…/g;
const COLOUR_IN_JSON = /\\u001b\[[\d;]{0,64}[mK]/g;
const MARKDOWN_ESCAPE_IN_WORD = /(?<=[\w-])\\{1,2}(?=[_-])/g;

type TextField = { owner: Record<string, unknown>; name: string; plain: string };

/** Masks, in place, every occurrence of every secret in a JSON value, and returns how many secrets there were. */
export async function maskSecrets(value: object): Promise<number> {
  const fields = [...textFields(value)];
  const secrets = await findSecrets(fields.map((field) => field.plain));
  const longestFirst = [...secrets].sort((a, b) => b.length - a.length);
  const anySecret =
    secrets.size > 0 ? new RegExp(longestFirst.map((secret) => RegExp.escape(secret)).join("|"), "g") : null;

  const masked = new Set<string>();
  const mask = (secret: string): string => {
    masked.add(secret);
    return MASK;
  };
  for (const { owner, name, plain } of fields) {
    let text = anySecret ? plain.replace(anySecret, mask) : plain;
    if (EXCERPT_FIELDS.has(name)) text = text.replace(CUT_WORD, "…");
    if (text !== plain) owner[name] = text;
  }
  return countDistinct(masked);
}

/** In a call's JSON the same secret has its newlines escaped, and a rule may take the closing quote with it. */
function countDistinct(spellings: Set<string>): number {
  return new Set(spellings.values().map((secret) => secret.replace(/\\[nr]|[\s",\\]/g, ""))).size;
}

function* textFields(value: object): Generator<TextField> {
  const owner = value as Record<string, unknown>;
  for (const [name, field] of Object.entries(owner)) {
    if (typeof field === "object" && field !== null) yield* textFields(field);
    else if (typeof field === "string" && name !== "base64") yield { owner, name, plain: asShown(field) };
  }
}

/** Takes out what splits a secret in the log but not on the page: grep's colours, and a reply's `\_`. */
function asShown(text: string): string {
  return withoutEscapes(text).replace(COLOUR_IN_JSON, "").replace(MARKDOWN_ESCAPE_IN_WORD, "");
}
