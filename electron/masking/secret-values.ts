// Tells a value that could be a secret from the other things that stand where one would.

/** No more than this much of a value is judged, which keeps the cost of each judgement fixed. */
export const JUDGED_CHARS = 160;

const setOf = (words: string): Set<string> => new Set(words.split(" "));

/** A value made of these alone is a stand-in, a type or a setting. */
const STAND_IN_WORDS = setOf(
  "a an the my your our some test testing fake dummy mock example sample placeholder redacted masked hidden " +
    "removed omitted change changeme replace me here goes insert with todo tbd foo bar baz abc x xyz value " +
    "api access auth bearer basic refresh client private key token secret pass password passwd pwd pw user " +
    "username name id true false null nil none undefined empty unset missing not set yes no on off enabled disabled " +
    "required optional string str text int integer number bool boolean bytes any unknown object varchar " +
    "valid invalid wrong bad expired old new default env stdin prompt include omit inherit read write hashed current",
);
const SENTENCE_WORDS =
  /\b(?:the|an?|is|are|was|be|to|of|or|and|for|in|if|not|no|must|your|you|with|from|this|that|it|pass\w*|secret|token|key)\b/i;

/** No generated password starts like this by chance. */
const UNMISTAKABLE =
  /\$\{[A-Za-z_][\w.]{2,}[:}]|^\$\{?[A-Z_][A-Z\d_]*\}?$|^\$env:|^\{(?:env|file):[\w~./-]+\}$|^\$\([a-z]{2,}(?: |$)|^\{\{[\w. ]+\}\}$|REDACTED|\[masked|\*{4}|[xX]{5}|\[\^?(?:a-z|A-Z|0-9|\\[dwW]\\)|^\(\?:[[(]|^ENC\[|^[a-z][a-z\d+]{1,15}:\/\/|^arn:|^sha\d+[:-]|^(?:~|\.{0,2})\/[a-z._-]{3,}\//;
/** Variables, templates, format verbs, and what has been hidden already. */
const REFERENCE =
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|[a-z]+(?:[A-Z][a-z]+)+|\d)(?![\w$!@#%^&*])|^\$(?:env:|[{(])|\$\{|\{\{|[#%]\{(?:[@\w.]*[}[(]|[@a-z_.]*(?: |$))|^%\w+%$|^%[-+#.\d]*[a-z]\W*$|%[sqv](?:$|[ /:])|^%\(\w+\)|^\{[A-Za-z_.[\]]*\d?\]?(?:!r)?\}|^<[a-zA-Z][\w .:/|()-]*>?$|^\+\w{1,40}\+$|^<<|^\(?\.[*+]|^\[[\w .:-]*\]?$|^@\w+@$|^__\w+__$|\*{3}|•|[xX]{5}|\.\.\.|REDACTED|\[masked|^!(?:Ref|Sub|Get|vault|secret)|^ENC\[/;
const LOCATION =
  /^(?:~|\.{1,2})\/|^[A-Za-z]:\\|^[a-z][a-z\d+]{1,15}:\/\/|^arn:|^sha\d+[:-]|^(?:id|name)=\w|^[\w./-]+\.(?:pem|key|crt|pub|json|ya?ml|toml|txt|env|md|go|[jt]sx?|py|rs|sh)(?::\d+)*$|^[a-z][\w.-]*\/[\w./-]+\.(?:[a-z]{2,4}\d?|jsonl|parquet)$/;
/** What a validation rule, a table's schema or a package's manifest has under a name. */
const DECLARATION = /^(?:required|nullable|sometimes)\||^n?(?:var)?char\(\d+\)|^(?:workspace|npm):/i;
const HEADER_NAME = /^X(?:-[A-Z][A-Za-z]+){1,4}-(?:Key|Token|Secret)$/;
const MEASURE =
  /^(?:[-+~]?\d[\d,._]{0,9}(?:[kKmM%]|m?s|h|d)?|[v^~]?\d+(?:\.\d+){2}\S{0,20}|\d{4}-\d\d-\d\d\S*)$/;
const ENV_NAME = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
/** A member of a usual object, a variable that is named for a secret, a type, or a call with a call or a keyword. */
const FROM_PROGRAM =
  /^[&*]?(?:self|this|process|os|env|config|conf|cfg|settings|args|opts|options|props|params|req|request|data|var|local|module|import|z)\??\.[A-Za-z_]|^[&*a-z_][\w.?]*(?:[._](?:pass|pw|secret|token|key|hash|cred)|Pass|Pw|Secret|Token|Key|Hash|Cred)[A-Za-z_]*[?!]?$|^(?:pass|pw|secret)[a-z]*[A-Z_.][A-Za-z_.]+$|[a-z](?:Str|String|Bytes|Type|Field|Schema)\??$|^[A-Za-z_.]{5,}\((?:[a-z_]{3,}=|[A-Za-z_.]{4,}\()/;
/** A program's second variable for a secret. Nobody chooses these words, as they do `superSecret1`. */
const NUMBERED_VARIABLE =
  /^(?:(?:hashed|(?:en|de)crypted|encoded|plain|raw|stored|current|new|old|confirm|access|refresh|client|api)_?(?:password|secret|token|key)|password_?(?:hash|input|field))_?v?\d$/i;
/** Code about secrets is full of these, and their digits would make its names look generated. */
const ALGORITHM =
  /(?:sha|aes|rsa|ed|base|utf)-?(?:1|8|16|32|64|128|192|224|256|384|448|512|2048|4096|25519)(?!\d)|pkcs[#-]?\d\d?|md5|argon2i?d?|pbkdf2|x509|latin-?1/gi;
/** A name whose parts each keep to one case, however short or unlike words they are. */
const SNAKE_CASE = /^_{0,2}(?:(?:[a-z]{1,12}\d{0,3}[a-z]?|[A-Z]{1,12}\d{0,3})(?:_|$)){2,12}$/;
const DIGITS_OF_CODE =
  /(?:base|b|utf|sha|md|oauth|int|u|x|v)\d{1,3}(?![a-z]{1,2}\d)|[[(][:-]{0,2}\d{1,2}:?[\])]/gi;

/** "apiKey_v2" gives api, Key, v and 2. */
export function wordsOf(text: string): string[] {
  return text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
}

/** The share of a text's letters and digits that lie in something like a word: near 1 for code and prose. */
function wordShare(text: string): number {
  let [inWords, all] = [0, 0];
  for (const word of wordsOf(text.slice(0, JUDGED_CHARS).replace(ALGORITHM, "Name"))) {
    all += word.length;
    if (isWordLike(word)) inWords += word.length;
  }
  return all === 0 ? 1 : inWords / all;
}

function isWordLike(word: string): boolean {
  if (
    /^(?:id|is|to|of|by|in|on|db|os|ok|my|gh|cfg|ctx|src|str|tmp|pwd?|jwt|ssh|tls|ssl|xml|rsa|hmac|kdf|cbc|crl|https?|cmd|msg|passphrase)$/i.test(
      word,
    )
  )
    return true;
  return word.length > 2 && /[aeiouy]/i.test(word) && !/[^aeiouy]{5}|q[^ul]|[jvz][^aeiouy]/i.test(word);
}

export function isMadeOfWords(text: string): boolean {
  return wordShare(text) >= 0.75;
}

/** Whether a value looks generated, which is reason enough to mask it where the context is weak. */
export function looksRandom(value: string, minChars = 16): boolean {
  return value.length >= minChars && /^[!-~]+$/.test(value) && /[a-z]/i.test(value) && !isMadeOfWords(value);
}

/** Whether case, digits and signs change so often that no word, template or program is spelled this way. */
export function isScrambled(value: string): boolean {
  if (/\s/.test(value)) return false;
  const pieces = wordsOf(value);
  const meanChars = pieces.join("").length / pieces.length;
  const hasBothCases = /[a-z]/.test(value) && /[A-Z]/.test(value);
  const oddSigns = new Set(value.match(/[^\w.,:/"'`\\()[\]{}$-]/g)).size;
  if (meanChars < 3.5 && oddSigns >= (hasBothCases ? 3 : 4) && /^[!-~]+$/.test(value)) return true;
  return hasBothCases && pieces.length >= 5 && meanChars < 2.6 && wordShare(value) < 0.6;
}

/** Whether a value mixes letters with digits or signs, as chosen passwords do and words do not. */
export function looksChosen(value: string): boolean {
  return value.length >= 6 && /\p{L}/u.test(value) && /\d|[!@#$%^&*+]/.test(value) && !/\s/.test(value);
}

/** Generated, in both cases and digits, and none of the ids that agents' logs are full of. */
export function looksLikeKey(value: string): boolean {
  if (
    !/^[\w+/.~-]{20,}={0,2}$/.test(value) ||
    /^(?:toolu|srvtoolu|call|msg|req|resp|rs|fc|chatcmpl|sha\d+|pk)[_-]|^AAAA|^(?:PR|I|IC|R|PRRC?|PRRT)_kw/.test(
      value,
    )
  )
    return false;
  if (!/\d/.test(value)) return false;
  const changesOfCase = value.match(/[a-z][A-Z]|[A-Z][a-z]/g)?.length ?? 0;
  return changesOfCase >= value.length / 8 && wordShare(value) < 0.7 && /[A-Za-z\d]{14}/.test(value);
}

/** Has what password rules ask for: both cases, a digit and a sign. */
export function looksLikePassword(value: string): boolean {
  return (
    /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[A-Za-z\d](?=.*[!@#$%^&*])[\w!@#$%^&*+?-]{7,39}$/.test(value) &&
    !/%[\dA-F]{2}|@v?\d+$|[a-z]#L?\d+$|\*\*|^[A-Za-z]+\*[\d+-]+$/.test(value)
  );
}

/** Spelled as people spell passwords, and as nobody names a folder, a package or a table's key. */
export function isSpelledAsPassword(value: string): boolean {
  if (looksLikePassword(value) || /^[a-z]{3,30}\d{1,6}[!@#%]{1,3}$/i.test(value)) return true;
  if (!/^[a-z][a-z\d@$!]{5,39}$/i.test(value)) return false;
  return /password|secret/i.test(value)
    ? /\d\d$/.test(value)
    : /p[a@4][s$5]{2}w[o0]rd|[s$5][e3]cr[e3]t/i.test(value);
}

/** As in `g0pherHoles`, where a program's name would have its digits at the end of a word. */
export function hasDigitsForLetters(value: string): boolean {
  return /^[A-Za-z\d]+$/.test(value) && /[A-Za-z]\d[a-z]{2}/.test(value) && !isPlainlyCode(value);
}

export function isSentence(value: string): boolean {
  return (
    /\s/.test(value) &&
    (SENTENCE_WORDS.test(value) || /^\W|^\p{Lu}[\p{L} ,]*[.:?!]?$|[=(){}]|\s$/u.test(value))
  );
}

/** Whether a value is plainly something else: a variable, a stand-in, a path or a quantity. */
export function isHarmless(value: string): boolean {
  if (UNMISTAKABLE.test(value)) return true;
  return readsAsHarmless(value) && !isScrambled(value);
}

function readsAsHarmless(value: string): boolean {
  if (REFERENCE.test(value) || LOCATION.test(value) || !/[\p{L}\d]/u.test(value)) return true;
  if (DECLARATION.test(value) || HEADER_NAME.test(value)) return true;
  if (MEASURE.test(value) && !/^\d{4,}$/.test(value)) return true;
  if ((ENV_NAME.test(value) || /^\/[\w.@-]*(?:\/(?!.*=$)|$)/.test(value)) && wordShare(value) >= 0.65)
    return true;
  if (value.replace(ALGORITHM, "") === "") return true;
  if (value.length > 7 && new Set(value).size < 3) return true;
  if (/(?:^|[_-])your[_-]|[_-](?:here|x{3,})$/i.test(value)) return true;
  return (
    /^[A-Za-z _-]+$/.test(value) && wordsOf(value).every((word) => STAND_IN_WORDS.has(word.toLowerCase()))
  );
}

/** Whether a value without quotes reads as program text: a call, a member, a type or a variable. */
export function isCode(value: string): boolean {
  const [, path = "", rest = ""] =
    /^[&*!@(+]{0,2}(?:\[\])?([A-Za-z_$]\w*(?:(?:\??\.|::|->)[A-Za-z_$]\w*)*)(.*)/s.exec(value) ?? [];
  if (!path || !/^(?:$|[([{<})|]|[?!]$)/.test(rest)) return false;
  const isCompound = /[.:>]/.test(path) || /^[([{<})]/.test(rest);
  const isSnakeCase = SNAKE_CASE.test(path);
  if (isCompound)
    return (
      value.length < 12 ||
      rest.includes("://") ||
      isSnakeCase ||
      wordShare(path.length < 8 ? value : path) >= 0.55
    );
  const isNumbered = /\d[?!]?$/.test(value) || /\d\d/.test(value.replace(ALGORITHM, ""));
  return /[a-z\d][A-Z]|_|^[&*!@(+]/.test(value) && !isNumbered && (isSnakeCase || isMadeOfWords(path));
}

/** Whether a value is code even where data is expected: `config.password` is, and `Blue.Horse51` is not. */
export function isPlainlyCode(value: string): boolean {
  if (!isCode(value) || isScrambled(value)) return false;
  if (FROM_PROGRAM.test(value)) return true;
  const isExpression = /[([<]|::|->/.test(value) && !/[~%#@^;={}]/.test(value) && wordShare(value) >= 0.5;
  return isExpression && !/\d/.test(value.replace(DIGITS_OF_CODE, ""));
}

export const isNumberedVariable = (value: string): boolean => NUMBERED_VARIABLE.test(value);

/** Whether text that equals this secret can be nothing else, so that it may be masked anywhere. */
export function isDistinctive(value: string): boolean {
  const start = value.slice(0, JUDGED_CHARS);
  if (/^(?:0?1234|abcd)[\da-z]{0,12}$/i.test(start)) return false;
  if (/\s/.test(start)) return start.length >= 16;
  return looksRandom(start, 8) || looksChosen(start) || start.length >= 20;
}
