// The last resort, for syntax that no other finder knows: a string that could hardly be anything but a
// secret, shortly after a word about secrets.
import { type Finding, findingAt, matchAt, rewound } from "./finding.ts";
import { namesSomethingElse } from "./secret-names.ts";
import { isHarmless, isPlainlyCode, JUDGED_CHARS, looksLikeKey, looksLikePassword } from "./secret-values.ts";

const KEY_CUE =
  /passw(?:or)?d|secret|token|credential|login|auth(?!or(?!iz))|session=|cookie|jwt|hmac|crypt|cipher|secure|key|kty|\?code=| -[kpt] $/i;
const PASSWORD_CUE = /pass|pwd|secret|cred|log ?in|sign in|auth|connect|user|admin|root| -u |[ /]p:$/i;
const REACH_CHARS = 100;

const CHAR = String.raw`[^\s"'\x60,;:=()[\]{}<>|\\…]`;
/** Quick to look for, and part of almost every generated key or strong password. */
const MIXES = /\d[a-z]{0,12}[A-Z]|[A-Z]\d|[A-Za-z\d][!@#$%^&*]/g;
const WORD_AROUND = new RegExp(String.raw`(?<=(${CHAR}*))${CHAR}+(?:={1,2}(?!${CHAR}))?`, "y");
/** A bundler numbers the names that clash. */
const BUNDLED_NAME = /^[A-Za-z]+[a-z][A-Z][a-z]+(?:\$[a-z]+)?\$\d\d?$/;
const OWN_NAME = /(?:[Pp]ublic )?[\w.-]+(?=["']?[ \t]{0,4}[:= ][ \t]{0,4}["']?$)/;

export function* findNearbySecrets(text: string): Generator<Finding> {
  const mixes = rewound(MIXES);
  for (let mix; (mix = mixes.exec(text));) {
    const [rest = "", before = ""] = matchAt(WORD_AROUND, text, mix.index) ?? [];
    mixes.lastIndex = mix.index + rest.length;
    const start = mix.index - before.length;
    // After a backslash, the word's first letter belongs to an escape. The next layer has it right.
    const finding = text[start - 1] !== "\\" && guessAt(text, start, (before + rest).replace(/\.$/, ""));
    if (finding) yield finding;
  }
}

function guessAt(text: string, start: number, value: string): Finding | null {
  if (value.length < 8) return null;
  const judged = value.slice(0, JUDGED_CHARS);
  const kind = looksLikeKey(judged) ? "secret" : looksLikePassword(judged) && "password";
  if (!kind || isHarmless(judged) || isPlainlyCode(judged) || BUNDLED_NAME.test(judged)) return null;
  const reach = text.slice(Math.max(0, start - REACH_CHARS), start);
  const twoLines = reach.split("\n").slice(-2).join("\n");
  const cue = (kind === "secret" ? KEY_CUE : PASSWORD_CUE).exec(twoLines)?.[0];
  if (!cue || namesSomethingElse(OWN_NAME.exec(reach.slice(-40))?.[0] ?? "")) return null;
  return { ...findingAt(start, { kind, name: `near “${cue.trim().toLowerCase()}”`, value }), isGuess: true };
}
