// Where people put a secret in a message. Little marks it, so its value has to look the part.
import { anywhere, atSign, generated, isNoWord, isTyped, password, type Place } from "./place.ts";

const raw = String.raw;
/** Only ASCII, so that it ends where a sentence without spaces goes on. An escaped line break ends it too. */
const VALUE = raw`["'\x60*“「]{0,3}((?:(?!\\[nrt])[!#-&(-+\--_a-~]){5,200}[\w!#$%&@^=+?])`;
const IS = raw`["'*]{0,3}(?:(?: [A-Za-zÀ-ÿ']{1,14}){1,4}(?= (?:ist|lautet|est?|é|is)[: ]))? ?(?:[:=：]|(?:是|为|為|は|는|ist|lautet|es|é|est|is)[:：]?|(?<![!-~])) ?`;
const ACCOUNT_WORD = raw`(?:[Ll]og ?[Ii]n|[Ss]ign[ _]?(?:[Ii]n|[Uu]p)|[Rr]egister|[Aa]uth(?!or)|[Aa]dmin|[Uu]ser|[Aa]ccount)`;
/** The service whose key it is, and not a kind of key that is no secret. */
const OWNER = "(?!publi|cache|primary|foreign|idempotency|sort|partition|ssh|SSH|gpg|GPG)[A-Za-z]{2,14} ";
const OTHER_SCRIPTS = "密码|密碼|口令|密钥|密鑰|秘钥|令牌|パスワード|비밀번호|[Пп]ароль|ПАРОЛЬ";
const LATIN_WORDS = [
  "passwort",
  "kennwort",
  "senha",
  "contraseña",
  "contrasena",
  "mot de passe",
  "wachtwoord",
  "hasło",
]
  .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
  .join("|");

/** A translation of a form's label, in which the word for a password stands among other words. */
export const PASSWORD_LABEL = new RegExp(
  raw`^(?:\P{ASCII}*(?:${OTHER_SCRIPTS})\P{ASCII}*|(?:\p{L}+ )*(?:${LATIN_WORDS})(?: \p{L}+)*)$`,
  "u",
);

export const PROSE_PLACES: Place[] = [
  anywhere(password("password", `${OTHER_SCRIPTS}|${LATIN_WORDS}`, IS + VALUE, isTyped)),
  atSign(
    password(
      "password",
      "：",
      raw`(?<=(?:[Pp]ass(?:word|wd)|pwd|[Ss]ecret|[Tt]oken|[Kk]ey) ?：) ?${VALUE}`,
      isNoWord,
    ),
  ),
  password("password", "[Pp]assword", raw`(?:'s|(?: [a-z]{2,12}){1,4} is) ${VALUE}`, isTyped),
  password(
    "password",
    "as (?:the|my|a) password",
    raw`(?<= ["'\x60]?([^\s"'\x60]{6,100})["'\x60]? as \w+ password)`,
    isTyped,
  ),
  password(
    "login",
    raw`(?:(?:[Ll]og|[Ss]ign) ?in|[Cc]red(?:ential)?s)(?: (?:to|at|for) \S{1,100}?)?(?:\*{0,2}:\*{0,2}| are| is| with| as) `,
    raw`\x60?[\w.@+-]{2,80}\x60?(?: / |[:/])${VALUE}`,
    isTyped,
  ),
  password("login", "auth ", raw`[\w.@+-]{2,80}:${VALUE}`, isTyped),
  // An address and then a password, in a call, a command or a sentence about an account.
  atSign(
    password(
      "login",
      raw`@[\w-]{1,60}(?:\.[a-z]{2,20}){1,3}(?=["'\x60]?[, ])`,
      raw`(?<=${ACCOUNT_WORD}[^@]{0,80}@[\w.-]{1,130})(?:["'],\s{0,40}(?=["'])|\x60? / | )${VALUE}(?![\w:(/])`,
      (value) => isTyped(value) && !/@.+\.|=|^[\da-f-]+$|^[a-z]+\d?$|\.[a-z]{1,4}$|^\d{4}-/.test(value),
    ),
  ),
  generated(
    "key",
    "key",
    raw`(?:(?:[Mm]y|[Oo]ur) ${OWNER}|(?:[Mm]y|[Yy]our|[Oo]ur|new) )(?:API |api )?key`,
    raw`(?: is:? |:?\s{1,12}|[, ][^\n]{1,80}\n{1,2}(?=\S+(?:\n|$)))["'\x60]?([\w-]{20,200})(?![\w./])`,
  ),
];
