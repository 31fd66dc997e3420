import type { SecretKind } from "../../shared/model/masking.ts";
import { looksRandom, wordsOf } from "./secret-values.ts";

/** `sure` names say that their value is a secret. Others, such as `key`, only might hold one. */
export type SecretName = { name: string; kind: SecretKind; sure: boolean };

/** Every name that `secretName` knows contains one of these. */
export const NAME_STEMS =
  "pass|pw|secret|token|key|auth|cred|cookie|sess|sig|salt|pepper|jwt|bearer|mnemonic|phrase|psk|hmac|sid\\b|appid|pat\\b|pin\\b";

const ID_CHARS = 22;
const ANY_STEM = new RegExp(NAME_STEMS, "i");

const SURE: [RegExp, SecretKind][] = [
  [
    /(?:pass(?:word|wd|phrase|code)|(?:^| )(?:pwd?|psk|mnemonic)|(?:seed|recovery|secret) phrase)$/,
    "password",
  ],
  [
    /(?:^| |db|ssh|require|master|store|key|admin|root|user|bind|smtp)pass$|(?:root|bind)pw$|masterauth$/,
    "password",
  ],
  [/secret(?: or key)?$|(?:vault|role) secret id$/, "secret"],
  [/token$|(?:^| )(?:authorization|jwt|bearer)$/, "token"],
  [
    /(?:api|access|secret|private|priv|client|account|sign(?:ing|ature)?|(?:en|de)cryption|cipher|master|app|application|licen[cs]e|auth|subscription|shared|admin|service|role|consumer|deploy|hmac|jwt|aes|write|functions?|wi ?fi|wpa|wep) ?key$/,
    "key",
  ],
  [/^(?:http |set )?cookie$/, "cookie"],
];
const POSSIBLE: [RegExp, SecretKind][] = [
  [/(?:^| )(?:passwords|pin)$/, "password"],
  [/keys?$/, "key"],
  [/(?:^| )(?:tokens|auth|pat|sig|appid|(?:amz|goog) signature)$/, "token"],
  [/(?:^| )(?:secrets|creds?|credentials?|salt|pepper|hmac)$/, "secret"],
  [/cookie$|sessid$|sessionid$|(?:^| )sid$/, "cookie"],
];

/** Endings that leave a name's meaning as it was, as in `client-key-data` and `TOKEN_PROD`. */
const NEUTRAL_ENDING =
  /(?: (?:\d+|v|value|val|data|base|b|hex|raw|str|string|plain|text|enc|encoded|header|prod|production|dev|staging|test|live|local|old|new|confirm|confirmation))+$/;
/** Words that make a name one about a secret, or one for something that is public. */
const ABOUT =
  /\b(?:ids?|name|path|file|dir|url|uri|address|endpoint|type|count|len|length|limit|usage|hash|sha|digest|fingerprint|ref|arn|prefix|env|var|field|label|version|commit)\b/;
const PUBLIC =
  /\b(?:public|pub|publishable|site|page|next|continuation|cursor|sync|cache|idempotency|partition|sort|foreign|object|dedupe?|row|host|gpg|recv|cancellation|lock|first|second|last) ?(?:keys?|tokens?|pass)$/;
/** Charts and manifests give the name of a stored secret under these. */
const STORED_SECRET = /\b(?:existing|image pull) secrets?$/;
const PASS_OF_WORK = /\b(?:single|one|two|three|multi|third|final|render|forward|backward) pass$/;

export const hasNameStem = (name: string): boolean => ANY_STEM.test(name);

export function secretName(name: string): SecretName | null {
  // An id may happen to end in "Pw" or "Key".
  if (name.length >= ID_CHARS && looksRandom(name.split(/[\W_]/).at(-1) ?? "", ID_CHARS)) return null;
  // Git has only the id of a key under this name.
  if (name === "user.signingkey") return null;
  const spelled = wordsOf(name).join(" ").toLowerCase();
  const words = spelled.replace(NEUTRAL_ENDING, "");
  if (PUBLIC.test(words) || STORED_SECRET.test(words) || PASS_OF_WORK.test(words)) return null;
  const sure = kindIn(SURE, words);
  if (sure) return { name, kind: sure, sure: true };
  const possible = kindIn(POSSIBLE, words) ?? kindBeforeOwner(words);
  return possible ? { name, kind: possible, sure: false } : null;
}

/** Whether a name is that of an id, a hash, a public key or the like. */
export function namesSomethingElse(name: string): boolean {
  const words = wordsOf(name).join(" ").toLowerCase();
  return ABOUT.test(words) || PUBLIC.test(words) || /^(?:h 1|integrity|etag|nonce|ssh \w+)/.test(words);
}

/** The kind of a name that goes on to say whose secret it is, as `API_KEY_BILLING` does. */
function kindBeforeOwner(words: string): SecretKind | undefined {
  const [, start = "", owner = ""] = /^(.*\b(?:password|secret|token|key)) (\w+(?: \w+)?)$/.exec(words) ?? [];
  return ABOUT.test(owner) ? undefined : kindIn(SURE, start);
}

function kindIn(table: [RegExp, SecretKind][], words: string): SecretKind | undefined {
  return table.find(([pattern]) => pattern.test(words))?.[1];
}
