// Weighs a name, its value and the syntax between them. The less one says, the more the others must.
import { PASSWORD_LABEL } from "./prose-places.ts";
import type { Value } from "./read-value.ts";
import { namesSomethingElse, type SecretName } from "./secret-names.ts";
import {
  hasDigitsForLetters,
  isCode,
  isHarmless,
  isMadeOfWords,
  isPlainlyCode,
  isScrambled,
  isSentence,
  isSpelledAsPassword,
  looksChosen,
  looksLikePassword,
  looksRandom,
  wordsOf,
} from "./secret-values.ts";

/**
 * How a value is tied to its name. In a `setting`, such as a line of an env file, even a bare word is data.
 * One that is `assigned` may be a program's variable. One that is only `beside` it may be anything.
 */
export type Tie = "setting" | "assigned" | "beside";

const CAPITALS = /^[A-Z\d_]{5,}$/;
/** At most 32 bits, which is too few for a key. */
const HEX_CONSTANT = /^0x[\da-f]{1,8}[ul]{0,3}$/i;
const TOKEN_PATH =
  /^(?:--|[${])?[a-z]{1,12}(?:[./-](?:[a-z]{1,12}(?:[A-Z][a-z]{2,12}|[1-9]00)?|h?\d{1,3}(?:x[sl])?)){1,8}\}?$/;

export function isSecret(named: SecretName, value: Value, tie: Tie): boolean {
  const { text, quote } = value;
  if (text.length < 4 || isHarmless(text)) return false;
  if (isSentence(text) && !(tie !== "beside" && /^\w.*\d.{0,4}$/.test(text))) return false;
  if (!quote && isSyntax(named, text, tie)) return false;
  // A generated parser has a table from each token's symbol to its name.
  if (text.includes("_") && named.name.endsWith(text)) return false;
  const isVariable = tie === "setting" && CAPITALS.test(named.name);
  if (!isVariable && (spellsName(text, named.name) || PASSWORD_LABEL.test(text))) return false;
  if (named.kind === "token" && isDesignToken(named.name, text)) return false;
  if (!named.sure) return isSecretUnderVagueName(named, value, tie);
  if (tie === "beside") return isSecretBeside(named, value);
  if (looksRandom(text, 8) || looksChosen(text)) return true;
  return isSecretInPlainWords(named, value, tie);
}

/** A route, an action or a member of an enum, as in `RESET_PASSWORD: "auth/resetPassword"`. */
function spellsName(text: string, name: string): boolean {
  const spelled = (words: string): string => wordsOf(words).join(" ").toLowerCase();
  return /^[a-z_/-]+$/i.test(text) && spelled(text.replace(/.*\//, "")) === spelled(name);
}

/** A colour, or a path of words and steps, such as `color.brand.500` or `blue-500`. */
function isDesignToken(name: string, text: string): boolean {
  if (/^#[\da-f]{6}$/i.test(text)) return true;
  const isPath = TOKEN_PATH.test(text) && /[./]|-(?:50|[1-9][05]0)$/.test(text);
  return isPath && !CAPITALS.test(name) && !/secret|token|pass/.test(text);
}

/** The next flag, or a piece of a program. */
function isSyntax({ sure, kind }: SecretName, text: string, tie: Tie): boolean {
  if (text.startsWith("-")) return isMadeOfWords(text) && !(tie === "setting" && looksChosen(text));
  if (tie !== "setting" && HEX_CONSTANT.test(text)) return true;
  const isNoName = isScrambled(text) || (kind === "password" && hasDigitsForLetters(text));
  if (tie !== "setting") return isCode(text) && !(sure && tie === "assigned" && isNoName);
  return !/^\w+$/.test(text) && (sure ? isPlainlyCode(text) : isCode(text));
}

function isSecretUnderVagueName({ kind, name }: SecretName, { text, quote }: Value, tie: Tie): boolean {
  if (tie === "beside" && !CAPITALS.test(name)) return false;
  if (kind === "password" && /^\d{4,8}$/.test(text)) return true;
  if (kind === "password" && tie === "setting" && /^[^\s_]{6,}(?:\d\d|[!@#$%^&*])$/.test(text))
    return looksChosen(text);
  if ((quote || tie === "setting" || /\d\d!$/.test(text)) && isSpelledAsPassword(text)) return true;
  if (tie === "setting" && isKeyVariable(name) && /^[a-z]{4,}\d{2,}$/i.test(text)) return true;
  const passwordOfLogin = /auth|cred/i.test(name) && /^[\w.@-]+[:/]([^/]+)$/.exec(text)?.[1];
  if (CAPITALS.test(name) && text.length >= 12 && /[a-z]/i.test(text) && !isMadeOfWords(text)) return true;
  if (passwordOfLogin && looksChosen(passwordOfLogin)) return true;
  // Caches and tables are keyed by hashes and ids.
  if (/^keys?$/.test(name) && tie !== "setting" && /[\da-f]{12}/.test(text)) return false;
  return /^[\w+/=.:~|%-]+$/.test(text) && looksRandom(text);
}

/** A tracker's `PROJECT_KEY` is a short name. */
function isKeyVariable(name: string): boolean {
  return /^[A-Z\d_]*KEY$/.test(name) && !/PROJECT|ISSUE/.test(name);
}

function isSecretBeside({ kind }: SecretName, { text, quote }: Value): boolean {
  // People choose secrets too, but `db-2024` is the name of a stored one.
  if (kind === "secret" && quote && looksChosen(text) && /^[^/-]+\d{3}$|^\w+[!@#$%^&*+]/.test(text))
    return true;
  if (namesSomethingElse(/^([\w.-]+)=[^=]/.exec(text)?.[1] ?? "")) return false;
  if (kind !== "password") return (looksRandom(text) && !/["()]/.test(text)) || looksLikePassword(text);
  return /^[\p{L}\d][^=(|/]*$/u.test(text) ? looksChosen(text) || looksRandom(text, 12) : looksRandom(text);
}

/** People choose words for passwords and secrets. A token in words is mostly a parser's, unless it is a variable. */
function isSecretInPlainWords({ kind, name }: SecretName, { text, quote }: Value, tie: Tie): boolean {
  if (/^\d+$/.test(text)) return kind === "password" || text.length >= 10;
  if (!quote && tie !== "setting") return false;
  if (kind === "password") return true;
  if (text.length < 8) return false;
  return kind === "secret" || (!/\s/.test(text) && (CAPITALS.test(name) || (kind === "key" && quote !== "")));
}
