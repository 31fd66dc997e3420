// Finds a secret by the name before it, in whatever language the two are written.
import { type Finding, findingAt, matchAt, NEXT_LINE, rewound } from "./finding.ts";
import { isSecret, type Tie } from "./is-secret.ts";
import { readValue, type Value, wholeValue } from "./read-value.ts";
import { NAME_STEMS, type SecretName, secretName } from "./secret-names.ts";
import { isHarmless, isNumberedVariable, JUDGED_CHARS, looksChosen, looksRandom } from "./secret-values.ts";
import { isPassphrase, settingOnLine } from "./setting-lines.ts";

/** A name in a text. `lead` is the character before it. */
type Named = SecretName & { start: number; lead: string };

const sticky = (source: string): RegExp => new RegExp(source, "iy");

const NAME_END = new RegExp(String.raw`(?:${NAME_STEMS})(?:[\w.-]{0,40}\w)?(?![\w/])`, "gi");
const NAME_START =
  /(?<=((?<![\w=])(?:api|access|secret|private|license|master|account|seed|recovery|(?:public|gpg)(?= key)) |(?<!\w)jwt:|(?<=\\n)[\w.-]{0,80}|[\w.-]{0,80}))/iy;
const CLOSE = String.raw`(?:["'\x60]?\]?|\*\*)`;
const GAP = String.raw`[ \t]{0,40}`;
const TYPE = String.raw`(?:\??: ?[\w&'<>[\]| .]{1,30}?| (?:As )?\w{3,10}|\[\d{0,4}\]| \{ get; (?:set; )?\})`;
const LINE = String.raw`${NEXT_LINE}[ \t]{0,80}`;

/** What may stand between a name and its value. Each is tried in turn. */
const JOINTS: [RegExp, Tie][] = [
  // A name and a value as two fields: Kubernetes, .NET settings, Terraform variables, property lists.
  [
    sticky(
      String.raw`["']?(?:,|:? \{)?(?:${LINE}|${GAP})(?:["']?(?:type|description|sensitive)\b(?:[^\n]{1,100}${LINE}|": ?"\w{1,20}", ?)){0,3}["']?(?:(?:parameter|\w{1,10}:)?value|default|content)["']?${GAP}[:=]${GAP}`,
    ),
    "assigned",
  ],
  [
    sticky(
      String.raw`(?:<\/[\w-]{0,20}(?:key|name)>|["'] ?>)(?:${LINE}|${GAP})<(?:string|[\w-]{0,20}value)>`,
    ),
    "assigned",
  ],
  [sticky(String.raw`${CLOSE}${TYPE} = `), "assigned"],
  [sticky(String.raw`:[=-](?=[^\s}]{1,200}\})`), "setting"],
  [sticky(String.raw`${CLOSE}${GAP}(?:=>|<-|[:?]=|=(?!=)|:(?!:)(?:\*\*)?)${GAP}`), "assigned"],
  [
    sticky(
      String.raw`(?:["']| [\w:]{1,20}="[^"\n]{0,40}")?>(?:${LINE})?(?:<!\[CDATA\[)?(?=[^<\s]{1,4000}(?:${LINE})?<\/|[^<\s]{1,4000}\]\]>)`,
    ),
    "assigned",
  ],
  // A YAML tag, a remark in brackets, or an arrow.
  [sticky(String.raw`: !![a-z]{3,6} `), "assigned"],
  [sticky(String.raw`${CLOSE}(?: [([][\w*]{1,30}[)\]]:| ?(?:→|->)) `), "beside"],
  // A default, a comparison, or the next argument of a call.
  [sticky(String.raw`(?:["']?[\])]? ?(?:\|\||\?\?|\?:|or|[=!]==?) ?|["'\x60], ?|\()(?=["'])`), "beside"],
  // A table, a sentence, or a command's next word.
  [
    sticky(
      String.raw`${CLOSE}(?: ${GAP}[|│] ${GAP}|(?: (?:for|of) [\w@.'"/:-]{1,60}(?: \w{1,20})?)?(?: is now| is set to| is| was| to| as| --body| --value| -b|:):? |[ \t]{1,40})(?:\*\*)?`,
    ),
    "beside",
  ],
  // A sentence that ends in a colon, with the value alone on a line below.
  [sticky(String.raw` [^\n:=]{1,100}:(?:${LINE}){1,2}(?=\S{12,200}(?![^\r\n]))`), "beside"],
];
/** The start of a YAML block, a list or a continued line. */
const VALUE_BELOW = sticky(String.raw`(?:[|>][+-]?|[[(\\])?(?:${LINE}){1,2}(?:- )?|\[ ?(?=["'])`);
const NEXT_IN_LIST = sticky(String.raw`["']?(?:,? ?\+?${LINE}(?:- )?|, ?(?=["']))`);
const WRAPPER = /(?:[\w.:[\] ]{1,40}\(|[bru@$LN{])(?=["'])/y;
/** These only change a literal's type. Any other call may take the name of a secret. */
const CONVERSION = /^(?:\[\]byte|String::from|Some|Secret\w*|Buffer\.from)\($/;
/** Commands that take a variable's name and its value as two words. */
const AFTER_SETTER = /(?<=\b(?:(?:setx|SETX)(?: \/[mM])?|setenv|set -[gUlx]{1,3}|ENV) )[A-Z\d_]+ /y;
/** Helm's values, which may follow each other with commas. */
const AFTER_SET_FLAG = /(?<=--set(?:-string)?[ =]\S{0,200})/y;
/** A program sets a variable of the environment, or gives its default. */
const AFTER_ENV = /(?<=env\w{0,20}(?:\.\w{1,10})?[([]["'])|process\.env\./iy;
const IN_BRACES = /(?<=;(?:pwd|password)=)\{[^}\n]{1,200}\}(?![^\s;"'\\])/iy;
/** A plan of Terraform gives the old value and then the new. So does a diff, below a name that stays. */
const CHANGED_TO =
  /" -> (?=")|(?:["']?,?|<\/string>)\r?\n\+[ \t]{0,80}(?:["']?(?:value|default)["']? {0,20}[:=] ?|<string>)/y;
/** In `ok ? "tests-pass" : "tests-fail"`, neither string names the other. */
const IN_CONDITIONAL = /(?<=\s\? ["'`][^"'`\n]{1,80})["'`] : /y;
/** The colons of an ARN only divide its parts. */
const IN_ARN = /:(?<=\barn:[\w:-]{1,100})/y;
const COOKIE = /[ ]?([\w.%-]{1,80})="?([^\s;"'\\]{0,4096})(?:"?;)?/y;

/** The last line of a JSON string ends at its quote. */
const LINE_END = String.raw`${GAP}(?:\r?$|#|"(?:[,}]|$))`;
const AT_LINE_END = new RegExp(LINE_END, "my");
const AT_ARGUMENTS_END = new RegExp(` --?[a-z]|${LINE_END}`, "my");
const WORDS_TO_LINE_END = new RegExp(`[a-z]{3,12}(?: [a-z]{3,12}){2,23}(?=${LINE_END})`, "my");
const LIST_ITEM_END = new RegExp(String.raw`["']?(?:[,;\])]| \+|${LINE_END})`, "my");

export function* findNamedValues(text: string): Generator<Finding> {
  const names = rewound(NAME_END);
  for (let match; (match = names.exec(text));) {
    const before = matchAt(NAME_START, text, match.index)?.[1] ?? "";
    const name = secretName(before + match[0]);
    if (!name) continue;
    const start = match.index - before.length;
    for (const finding of valuesAfter(text, names.lastIndex, {
      ...name,
      start,
      lead: text[start - 1] ?? "",
    })) {
      names.lastIndex = finding.end;
      yield finding;
    }
  }
}

function valuesAfter(text: string, nameEnd: number, named: Named): Finding[] {
  if (matchAt(IN_CONDITIONAL, text, nameEnd) || matchAt(IN_ARN, text, nameEnd)) return [];
  const setting = settingOnLine(text, named.start, named);
  if (setting) return [found(named, setting.start, setting.text)];
  for (const [pattern, tie] of JOINTS) {
    const joint = matchAt(pattern, text, nameEnd)?.[0];
    if (!joint || isOrdinaryWord(named, joint)) continue;
    const at = nameEnd + joint.length;
    const below = (tie !== "beside" || text[at] === "\\") && matchAt(VALUE_BELOW, text, at)?.[0];
    const found = below
      ? listAt(text, at + below.length, named, below)
      : valueAt(text, at, named, joint, tie);
    if (found.length > 0) return found;
  }
  return [];
}

/** Tests pass, test runners print `PASS:`, and `/etc/passwd` is a file. */
function isOrdinaryWord({ name, lead }: Named, joint: string): boolean {
  if (/=|^["']:/.test(joint)) return false;
  return lead === "/"
    ? name === "passwd" || (!joint.startsWith(":") && !joint.startsWith('"'))
    : /^pass$/i.test(name) && (name !== "pass" || joint !== ": ");
}

function valueAt(text: string, at: number, named: Named, joint: string, jointTie: Tie): Finding[] {
  // A connection string's braces are quotes, which `findPlacedSecrets` reads.
  if (matchAt(IN_BRACES, text, at)) return [];
  const wrapper = matchAt(WRAPPER, text, at)?.[0] ?? "";
  const value = readValue(text, at + wrapper.length);
  if (!value || (/^[Pp]ass$/.test(named.name) && value.quote === "`")) return [];
  const cookies = named.kind === "cookie" && named.sure ? cookiesAt(text, value.start) : null;
  if (cookies) return cookies;
  const tie =
    wrapper.endsWith("(") && !CONVERSION.test(wrapper)
      ? "beside"
      : (tieOf(text, named, joint, value) ?? jointTie);
  const takesPhrase =
    named.kind === "password" && tie !== "beside" && /phrase|mnemonic|^[A-Z_]+$/.test(named.name);
  const phrase = takesPhrase && matchAt(WORDS_TO_LINE_END, text, at)?.[0];
  if (phrase && isPassphrase(text, named.start, joint, phrase)) return [found(named, at, phrase)];
  const mayBeCode = !value.quote && tie !== "setting" && /[:=]/.test(joint);
  if ((mayBeCode && isNumberedVariable(value.text)) || !isSecret(named, value, tie)) return [];
  const first = found(named, value.start, wholeValue(text, value));
  const arrow = matchAt(CHANGED_TO, text, first.end)?.[0];
  const next = arrow && readValue(text, first.end + arrow.length);
  return next && isSecret(named, next, tie)
    ? [first, found(named, next.start, wholeValue(text, next))]
    : [first];
}

/** Knows a setting by its shape: a flag, a variable, a query, a tag, or a line of YAML or INI. */
function tieOf(text: string, { name, start, lead }: Named, joint: string, value: Value): Tie | undefined {
  const end = value.start + value.text.length;
  // One dash at the start of a line is a diff's.
  const isFlag = /^--[a-z]/i.test(name) || (/^-[a-z]/i.test(name) && (joint === "=" || !/^\n?$/.test(lead)));
  if (isFlag && /^(?:[ =]|", ?)$/.test(joint))
    return joint === "=" || value.quote || matchAt(AT_ARGUMENTS_END, text, end) ? "setting" : "assigned";
  if (joint === "=" && (/^[A-Z\d_]+$/.test(name) || /[?&;]/.test(lead))) return "setting";
  if (joint === "=" && matchAt(AFTER_SET_FLAG, text, start)) return "setting";
  if (joint === " " && matchAt(AFTER_SETTER, text, start)) return "setting";
  if (
    /,|\|\||\?\?|or/.test(joint) &&
    value.quote &&
    /[A-Z]{2}$/.test(name) &&
    matchAt(AFTER_ENV, text, start)
  )
    return "assigned";
  if (/^[^=]*>$/.test(joint)) return "setting";
  const isIniLine = joint === " = " && name === "password" && lead !== " ";
  const endsLine = matchAt(AT_LINE_END, text, end);
  // A program would have the variable's name in quotes.
  if (endsLine && /^[A-Z\d_]+$/.test(name) && /^\s[^]*value: $/.test(joint)) return "setting";
  return endsLine &&
    (isIniLine || /(?:^|value)(?:=|: +)$/.test(joint)) &&
    /^(?:[a-z-]+|\d+)$/.test(value.text)
    ? "setting"
    : undefined;
}

/** Values on the lines below a name, or in a list. It ends at the first that is no secret. */
function listAt(text: string, at: number, named: Named, opening: string): Finding[] {
  const findings: Finding[] = [];
  const isBlock = /^[|>]/.test(opening);
  for (let value = readValue(text, at); value;) {
    const tie = (isBlock && findings.length === 0) || !named.sure ? "assigned" : "beside";
    const isEndOfBase64 = isBlock && findings.length > 0 && /^[\w+/]+={1,2}$/.test(value.text);
    const isPair = /^[\w.\\-]+=[^=]/.test(value.text);
    if (!isEndOfBase64 && (isPair || !isSecret(named, value, tie))) break;
    if (value.text.length < JUDGED_CHARS && !matchAt(LIST_ITEM_END, text, value.start + value.text.length))
      break;
    const finding = found(named, value.start, wholeValue(text, value));
    findings.push(finding);
    const next = matchAt(NEXT_IN_LIST, text, finding.end)?.[0];
    value = next ? readValue(text, finding.end + next.length) : null;
  }
  return findings;
}

/** The cookies in a header that could open a session. Null if this is no list of cookies. */
function cookiesAt(text: string, start: number): Finding[] | null {
  const findings: Finding[] = [];
  let at = start;
  for (let pair, count = 0; count < 50 && (pair = matchAt(COOKIE, text, at)); count++) {
    const [whole, name = "", value = ""] = pair;
    const isAttribute = /^(?:path|domain|expires|max-age|samesite)$/i.test(name);
    const opensSession = looksRandom(value, 12) || (/sess|sid|auth|token/i.test(name) && looksChosen(value));
    if (!isAttribute && opensSession && !isHarmless(value.slice(0, JUDGED_CHARS)))
      findings.push(findingAt(at + whole.lastIndexOf(value), { kind: "cookie", name, value }));
    at += whole.length;
  }
  return at > start ? findings : null;
}

function found({ kind, name }: Named, start: number, value: string): Finding {
  return findingAt(start, { kind, name, value });
}
