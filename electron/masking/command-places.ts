// Where commands take a secret.
import { atSign, generated, isNoWord, isTyped, password, type Place, QUOTED } from "./place.ts";
import { isSpelledAsPassword } from "./secret-values.ts";

const raw = String.raw;
/** More of the same command, which may go on over several lines. */
const ARGS = raw`(?: (?:[^\n|;&]|\\\r?\n){0,300}?)?`;
const WORD = raw`(?:"([^"\n\\]{1,200})"|'([^'\n]{1,200})'|([^\s"'\x60\\;|)-][^\s"'\x60\\;|)]{0,200}))`;
/** What is left of a word, up to a quote or a line break, also an escaped one. */
const REST_OF_WORD = raw`((?:[^\s"'\\]|\\(?![nrt"'\\])){1,200})`;
const LOGIN = raw`(?:"[^\s:"]{0,100}:([^"\n\\]{1,400})"|'[^\s:']{0,100}:([^'\n]{1,400})'|[^\s:"']{0,100}:([^\s"'\x60\\]{1,400}))`;
const ECHO = raw`(?:echo|printf)(?: -n| ["']?%s(?:\\n)?["']?)? `;
const READS_SECRET = raw`--password-stdin|--with-token|passwd --stdin|secrets? (?:set|put|create|versions add)`;
const SECRET_FILE = raw`["']?[\w~$/.-]{0,100}(?:token|key|secret|passw(?:or)?d)s?(?:\.txt)?(?![\w./-])`;
const ANY_P = " -[pP][ =]";
const USER = raw` (?:-[uU] |--user(?:name)?[ =])[^\s-]\S{0,80}`;
/** Only flags may follow, since another word may start another command, as after `sudo -u` or `ssh`. */
const AFTER_LOGIN = raw`(?:${USER}| login| signin| [\w.-]{1,60}@[a-z][\w.-]{1,100})(?: -\S{1,80}(?: [^\s-]\S{0,80})?){0,4}`;

export const COMMAND_PLACES: Place[] = [
  password(
    "curl -u",
    raw`(?:curl|https?|xh)(?= )`,
    raw`${ARGS} (?:-[a-zA-Z]{0,4}[uU] ?|-a |--(?:proxy-user|user|auth)[ =])${LOGIN}`,
  ),
  generated("curl -u", "key", "curl(?= )", raw`${ARGS} (?:-u ?|--user[ =])["']?([\w-]{16,200}):`),
  password("Bundler", "bundle config", raw`(?: set)?(?: --\w{1,10})? [\w:/-]{1,80}\.[\w./-]{1,80} ${LOGIN}`),
  password("mysql -p", raw`(?:mysql|mariadb)[a-z-]{0,8}(?= )`, raw`${ARGS} -p${WORD}`),
  password(
    "-p",
    raw`(?:sshpass|mongo(?:sh|dump|restore|export|import)?|(?:docker|podman|az|oc|cf|registry) login|twine|7za?|rar|cypher-shell|influx|useradd|(?:create|unlock)-keychain|ldap[a-z]{3,6})(?= )`,
    raw`${ARGS} -[pw] ?${WORD}`,
  ),
  // After any other command, `-p` may as well give a path, a port, a package or a project.
  atSign(password("-p", ANY_P, WORD, isSpelledAsPassword)),
  // Beside a user it is a password, but after MySQL's `-p` and a space comes a database.
  atSign(
    password(
      "-p",
      ANY_P,
      raw`(?:(?<=${AFTER_LOGIN}${ANY_P})|(?=\S{1,200}${USER}))(?<!(?:mysql|mariadb)[^\n|;&]{0,200})${WORD}`,
      (value) => isTyped(value) && !/:[\d$]/.test(value),
    ),
  ),
  password("-P", raw`(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip)(?= )`, raw`${ARGS} -P ?${WORD}`),
  password("redis-cli -a", raw`(?:redis|valkey)-cli(?= )`, raw`${ARGS} (?:-a|AUTH) ${WORD}`),
  password("smbclient -U", "smbclient(?= )", raw`${ARGS} -U ?["']?[^\s%]{1,60}%${REST_OF_WORD}`),
  password("htpasswd", "htpasswd -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} ", raw`(?:[^\s|>]{1,200} ){1,2}${WORD}`),
  password("openssl", raw`pass(?:in|out|word)? ["']?pass:`, WORD),
  password("new user", raw`(?:net user|add_user|change_password) `, raw`[\w.@-]{1,60} ${WORD}`, isNoWord),
  password("ssh-keygen -N", "ssh-keygen(?= )", raw`${ARGS} -N ${WORD}`),
  password("standard input", ECHO, raw`${WORD} ?\| ?(?:sudo -S|[^\n|]{0,200}(?:${READS_SECRET}))`),
  password("standard input", raw`sudo -S|${READS_SECRET}`, raw`${ARGS} <<< ?${WORD}`),
  generated("standard input", "secret", ECHO, raw`${WORD} ?(?:>|\| ?(?:sudo )?tee) ?${SECRET_FILE}`),
  password(
    "standard input",
    ECHO,
    raw`${WORD} ?\|[^\n|]{0,40} env add \w{0,60}(?:KEY|SECRET|TOKEN|PASSWORD)\b`,
  ),
  password(
    "--value",
    raw`keyvault secret set|put-parameter(?=(?:[^\n]|\\\r?\n){0,300}SecureString)`,
    raw`${ARGS} --value[ =]${WORD}`,
  ),
  password("keychain", "add-(?:generic|internet)-password", raw`${ARGS} -w ${WORD}`),
  password("openssl", "openssl (?:enc|aes)[\\w-]{0,12}", raw`${ARGS} -[kK] ${WORD}`),
  password(
    "/p",
    raw`(?:[xw]freerdp3?|signtool|cmdkey|schtasks)(?:\.exe)?(?= )`,
    raw`${ARGS} /(?:p|rp|pass)[: ]${WORD}`,
  ),
  password("net use", "net use(?= )", raw`${ARGS} /user:\S{1,100} ${WORD}`, isNoWord),
  password("lftp -u", "lftp(?= )", raw`${ARGS} -u ["']?[^\s,]{1,60},${REST_OF_WORD}`),
  password("mc alias", "mc (?:alias set|config host add) ", raw`(?:\S{1,200} ){3}${WORD}`),
  password("SNMP community", "snmp[a-z]{3,8}(?= )", raw`${ARGS} -c ${WORD}`, isNoWord),
  password(
    "router",
    raw`(?:enable|username \S{1,60}(?: privilege \d+)?) (?:secret|password) |snmp-server community `,
    raw`(?:\d )?${WORD}`,
    isNoWord,
  ),
  generated("-t", "token", "(?:codecov|doctl)(?= )", raw`${ARGS} -t ?${WORD}`),
  generated("unseal key", "key", "operator unseal ", WORD),
  password("chpasswd", "echo ", raw`${LOGIN} ?\| ?(?:sudo )?chpasswd`),
  password("temporary password", "password is generated for ", raw`\S{1,80}: ${REST_OF_WORD}`),
  password("ConvertTo-SecureString", "ConvertTo-SecureString ", raw`(?:-String )?${QUOTED}`),
];
