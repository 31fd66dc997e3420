// Where programs take a secret by its position: in a call, a statement, or a form that a browser fills in.
import { atSign, generated, isNoWord, password, type Place, QUOTED } from "./place.ts";
import { looksLikeKey } from "./secret-values.ts";

const raw = String.raw;
const ARGUMENT = raw`\s{0,40}(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'|\{[^{}]{0,300}\}|[\w$.]{1,60}),`;
const LITERAL = raw`\s{0,40}b?${QUOTED}\s{0,40}[,)]`;
const OTHER_FIELDS = raw`(?:\s{0,40}"\w{1,20}": ?(?:"[^"\n]{0,200}"|\w{1,20}),){0,3}\s{0,40}`;

export const CODE_PLACES: Place[] = [
  password(
    "SQL",
    raw`(?:IDENTIFIED|identified) (?:(?:WITH|with) \w{1,40} )?(?:BY|by) |PASSWORD (?=')|with password `,
    QUOTED,
  ),
  password(
    "login",
    raw`(?:auth|(?:Set|HTTP)?Basic(?:Auth)?|basic_auth|NetworkCredential|[Cc]redentials?|login|authenticate)(?: ?= ?)?[([]`,
    raw`(?:"[^"\n]{1,100}"|'[^'\n]{1,100}'|\w{1,30}), ?${QUOTED}[)\]]`,
    isNoWord,
  ),

  atSign(
    password(
      "login",
      raw`\((?<=(?:Password|Credentials?|\.basic|create_(?:super)?user)\()`,
      raw`(?:${ARGUMENT}){0,3}\s{0,40}${QUOTED}\s{0,40}\)`,
      (value) => isNoWord(value) && !/@.+\.|[/:]/.test(value),
    ),
  ),
  password("hashed password", raw`bcrypt\.(?:hash|compare)\w{0,4}\(`, LITERAL),
  password("SQL", "IDENTIFIED BY |identified by ", raw`([\w#$]{6,60})(?![\w(])`, isNoWord),
  password("SQL", "SET PASSWORD", raw`(?: FOR \S{1,100})? ?= ?(?:PASSWORD\()?${QUOTED}`),
  password(
    "connection",
    raw`(?:mysqli|(?:mysqli?|oci)_p?connect|PDO(?:->__construct)?|getConnection|Sequelize|(?:pymysql|MySQLdb)\.connect)\(`,
    raw`(?:${ARGUMENT}){2}${LITERAL}`,
  ),
  password("Wi-Fi", raw`WiFi\.(?:begin|softAP)\(`, ARGUMENT + LITERAL),
  password(
    "signing key",
    raw`(?:(?:jwt|JWT)\.(?:sign|verify|encode|decode)|createHmac)\(`,
    ARGUMENT + LITERAL,
  ),
  generated("Twilio", "token", raw`(?:Client|twilio|Twilio\.init)\((?=["']AC)`, ARGUMENT + LITERAL),
  generated("key", "key", raw`(?:Fernet|Wallet|privateKeyToAccount|from_key|hmac\.new)\(`, LITERAL),
  // Most libraries take their key as the first argument of what makes their client.
  atSign({
    ...generated(
      "client",
      "key",
      raw`\((?<=(?:[Cc]lient|A[Pp][Ii]|S[Dd][Kk]|Bot|[Ii]nit(?:ialize)?|[Cc]onfigure)(?:(?:_|::|\.)(?:create|new|New))?\()`,
      raw`\s{0,40}["']([\w+/=-]{20,200})["']`,
    ),
    accepts: (value) => looksLikeKey(value) || /^[\da-f]{32,}$/.test(value),
  }),
  generated("wallet", "key", raw`accounts: ?\[`, raw`\s{0,40}["'](0x[\da-fA-F]{64})["']`),
  password(
    "password field",
    "[Pp]assword",
    raw`[^\n()]{0,40}\)\.(?:fill|type|send_keys|[sS]endKeys|setValue|pressSequentially)\(${QUOTED}`,
  ),
  // The input of a browser tool.
  password(
    "password field",
    raw`(?:element|name|selector|label)": ?"(?=[^"\n]{0,80}[Pp]assword)`,
    raw`(?:[^"\n\\]|\\"){1,160}",${OTHER_FIELDS}"(?:text|value)": ?${QUOTED}`,
    isNoWord,
  ),
  password("parameter", raw`SecureString",`, raw`${OTHER_FIELDS}"Value": ?${QUOTED}`),
];
