// Finds the secrets that have no name, by their place in a URL, a file, a command, code or prose.
import { CODE_PLACES } from "./code-places.ts";
import { COMMAND_PLACES } from "./command-places.ts";
import { fromBase64 } from "./decode.ts";
import { type Finding, findingAt, matchAt, NEXT_LINE, rewound } from "./finding.ts";
import { atSign, generated, isNoWord, isTyped, password, type Place } from "./place.ts";
import { PROSE_PLACES } from "./prose-places.ts";
import { hasNameStem } from "./secret-names.ts";
import {
  isHarmless,
  isPlainlyCode,
  isScrambled,
  JUDGED_CHARS,
  looksChosen,
  looksLikeKey,
  looksRandom,
} from "./secret-values.ts";

const raw = String.raw;
const HOST = raw`(?=[\w[$%{(/])`;

/** Tells a password with raw punctuation from a URL that has gone on to its host, or has ended. */
const isRawUrlPassword = (value: string): boolean =>
  !/@(?:[a-z\d-]+\.[a-z\d.-]{2,}|[a-z][\da-z-]{3,}|db|[a-z\d]+:\d{2,5})(?::\d+)?[/?,;"'\\<)]|^\d{2,5}(?:[/?#,;)][\w/.=&?%,;:#+~-]*$|["'\\<])/.test(
    value,
  ) &&
  (/["'`\\]/.test(value)
    ? isScrambled(value) && !/"[,:]"|', ?'/.test(value)
    : looksChosen(value) || /[a-z].*[A-Z]|[A-Z].*[a-z]/.test(value));

const PLACES: Place[] = [
  // A port is no password, and an image's `name:tag@sha256:` is no login.
  atSign(
    password(
      "URL",
      "://",
      raw`[^\s:/?#"'<>\\]{0,100}:(?!\d{1,5}(?:[/?#,;)]|@\d))((?:(?!://)[^\s"'<>\x60\\@]){1,300}(?:@[^\s"'<>\x60\\@/,?]{0,100}){0,3})@(?!sha\d+:)${HOST}`,
    ),
  ),
  atSign(
    password("URL", "://", raw`[\w.%+@-]{0,100}:((?:(?!://)\S){4,100})@(?!sha\d+:)[\w[$]`, isRawUrlPassword),
  ),
  atSign(password("URL", "://", raw`[\w.-]{0,100}:(?!\d{1,5}\b)([^\s"'<>@/]{3,200})…`)),
  atSign(generated("URL", "token", "://", raw`([\w.~%-]{16,400})(?::(?:x-oauth-basic)?)?@`)),
  password("connection string", raw`(?:tcp|unix)\(`, raw`(?<=\w:([^\s"'\x60:]{1,100})@\w{3,4}\()`),
  password("connection string", raw`jdbc:oracle:\w{3,4}:|sqlplus `, raw`\w{1,60}/([^\s@]{1,100})@`),
  // ODBC quotes with braces, which a template uses too.
  password(
    "connection string",
    raw`(?:P[wW][dD]|pwd|[pP]assword|PASSWORD)=(?=\{)`,
    raw`(?<=; ?\w{3,8}=)\{((?:[^}\n]|\}\}){1,200})\}(?![^\s;"'\\])`,
    (value) => isScrambled(value) || !(isPlainlyCode(value) || (hasNameStem(value) && !looksChosen(value))),
  ),
  generated(
    "webhook",
    "token",
    raw`hooks\.slack\.com/|discord(?:app)?\.com/api/webhooks/`,
    raw`(?:\w{1,30}/){1,4}([\w-]{16,200})`,
  ),
  generated("webhook", "token", raw`IncomingWebhook/|hc-ping\.com/`, raw`([\w-]{22,40})`),
  generated(
    "URL",
    "key",
    raw`(?:infura\.io|alchemy(?:api)?\.(?:com|io))/(?:ws/)?v[23]/|quiknode\.pro/`,
    raw`([\w-]{20,64})`,
  ),
  atSign(generated("OAuth code", "token", raw`[?&]code=`, raw`([\w.~+/-]{20,2000}={0,2})`)),
  atSign(generated("Mailchimp", "key", raw`-us\d{1,2}\b`, raw`(?<=\b([\da-f]{32})-us\d{1,2})`)),
  // These variables may as well hold a row's id, an address or a host, so only a whole key counts.
  atSign({
    ...generated(
      "variable",
      "key",
      "_(?:[PS]K|PRIV|PRIVATE|ADMIN|API|ACCESS)=",
      raw`["']?([\w+/-]{20,200}={0,2})(?![\w.:@])`,
    ),
    accepts: (value) => looksLikeKey(value) || /^(?:[\da-f]{32,}|0x[\da-f]{64})$/i.test(value),
  }),
  // A login before a host and its port or path, without a scheme.
  atSign(
    password(
      "login",
      raw`@[\w.-]{1,100}(?::\d{2,5}\b|(?<=[a-z])/)`,
      raw`(?<=(?:^|[\s"'=])[\w.-]{1,60}:([^\s"'@:/]{6,100})@[\w.-]{1,100}(?::\d{2,5}|/))`,
      isNoWord,
    ),
  ),
  generated(
    "cookie jar",
    "cookie",
    raw`(?:TRUE|FALSE)\t(?=\d)`,
    raw`\d{1,12}\t\S{1,100}\t([^\s"\\]{16,4096})`,
  ),
  // Bundler names a login after its host.
  password(
    "Bundler",
    raw`BUNDLE_\w{1,80}__[A-Z]{2,20}`,
    raw`(?:=|: )["']?([\w.%-]{1,100}:[^\s"'\\/]{4,200})`,
  ),
  // The private members of a JSON Web Key.
  {
    ...generated(
      "JSON Web Key",
      "private key",
      `(?:[dkpq]|d[pq]|qi)"`,
      raw`(?<="\w{1,2}"): ?"([\w-]{40,2000})"`,
    ),
    accepts: (value) => looksRandom(value) && /[A-Z]/.test(value),
  },
  generated("AWS signature", "token", "Signature=", raw`([\da-f]{64})`),
  generated(
    "login",
    "token",
    "(?:login|auth)(?=[ =])",
    raw`(?: init)?(?: -\w)?[ =]["']?([\da-f-]{32,200})\b`,
  ),
  generated(
    "Bearer",
    "token",
    "[Bb]earer ",
    raw`(?:["'\x60] ?(?:[+.,&]|\.\.|\|\|) ?["'\x60])?([\w.~+/|-]{16,8000}={0,2})`,
  ),
  generated("Laravel", "key", "base64:", raw`([A-Za-z\d+/]{43}=)`),
  atSign(
    password("PgBouncer", '" "', raw`(?<=(?:^|\n|\t|→)"[\w.-]{1,63}" ")([^\s"]{6,200})"(?![^\r\n])`, isTyped),
  ),
  password("Basic", "Basic ", raw`([A-Za-z\d+/]{8,400}={0,2})`, (value) =>
    /^[\w.@+-]+:[!-~]{3,}$/.test(fromBase64(value)),
  ),

  ...COMMAND_PLACES,
  ...CODE_PLACES,
  ...PROSE_PLACES,

  password(
    ".netrc",
    raw`login [^\s]{1,100}(?=\s)`,
    raw`(?:${NEXT_LINE})?[ \t]{1,20}password[ \t]{1,20}([^\s"'\x60\\]{1,200})(?=\r?$|\r?\n|["\\]| machine)`,
  ),
  password(
    ".netrc",
    raw`machine [^\s]{1,100}(?=\r?\n)`,
    raw`(?:${NEXT_LINE}login [^\s]{1,100})?${NEXT_LINE}[ \t]{0,20}password[ \t]{1,20}([^\s"'\x60\\]{1,200})(?=\r?$|\r?\n)`,
  ),
  atSign(
    password(
      ".pgpass",
      raw`:(?:[56]\d{3}|\*):(?=[\w*-]{1,63}:[\w*.@-]{1,63}:)`,
      raw`(?<=[a-z*\d]:[\d*]{1,4}:)(?!\d+:)[\w*-]+:(?!\d+:)[\w*.@-]+:((?:[^\s"'\x60\\:]|\\:){1,200})(?![^\s"'\x60\\])`,
    ),
  ),
  password(
    "password hash",
    raw`(?:2[aby]|[156y]|apr1|argon2i?d?)\$`,
    raw`(?<=\$\w{1,8}\$)([\w./$=,+]{20,200})`,
  ),
];

/** Cues that start alike are looked for together, which is quicker than one search for all. */
const SEARCHES = Array.from(
  Map.groupBy(PLACES, ({ startsAt }) => startsAt),
  ([startsAt, places]) => {
    const cues = [...new Set(places.map(({ cue }) => cue))].join("|");
    return {
      cues: new RegExp(startsAt ? cues : raw`\b(?=\w)(?:${cues})`, "g"),
      rules: places.map((place) => ({
        ...place,
        pattern: new RegExp(`(?:${place.cue})${place.rest}`, "dy"),
      })),
    };
  },
);

export function* findPlacedSecrets(text: string): Generator<Finding> {
  for (const { cues, rules } of SEARCHES) {
    rewound(cues);
    for (let cue; (cue = cues.exec(text));) {
      // Cues may overlap.
      cues.lastIndex = cue.index + 1;
      for (const { name, kind, pattern, accepts } of rules) {
        const range = matchAt(pattern, text, cue.index)?.indices?.findLast((group) => group !== undefined);
        if (!range) continue;
        const value = text.slice(...range);
        const judged = value.slice(0, JUDGED_CHARS);
        if (judged.length < 3 || isHarmless(judged) || accepts?.(judged) === false) continue;
        yield findingAt(range[0], { kind, name, value });
        if (value.length > JUDGED_CHARS) cues.lastIndex = Math.max(cues.lastIndex, range[1]);
      }
    }
  }
}
