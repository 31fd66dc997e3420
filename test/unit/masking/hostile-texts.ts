import { madeUp } from "./forms.ts";

const repeated =
  (unit, lead = "") =>
  (chars) =>
    lead + unit.repeat(chars / unit.length);
const numbered = (line) => (chars) =>
  Array.from({ length: chars / line(0).length }, (_, n) => line(n)).join("");

/** Texts of about a given length that make a careless pattern go back over what it has read. */
export const HOSTILE_TEXTS = {
  "names with no end": repeated("token"),
  "names as each other's values": repeated("key="),
  "passwords as each other's values": repeated("pw:$"),
  "quotes that never close": repeated('secret="$'),
  "blank space after a name": repeated(" ", "password"),
  "sentences with nothing below": repeated("token a: "),
  "tags that never close": repeated("<key>"),
  "cookies in cookies": repeated("cookie:a="),
  "a list with no end": numbered((n) => `tokens:\n - ${madeUp(n, 20)}\n`),
  "URLs with no host": repeated("a://b:"),
  "URLs with many hosts": repeated("a://b:$x@@@"),
  "commands with no password": repeated("curl mysql "),
  "calls in calls": repeated('getPassword({"a",'),
  "inserts with no end": repeated("insert into a (password) values ('"),
  "rows with no end": repeated("'a'),(", "insert into a (password) values ("),
  "passwords in another script": repeated("密码："),
  "pipes to nothing": repeated("echo a |"),
  "addresses with no password": repeated("user a@b.cd "),
  "users with no password": repeated(" -u a"),
  "flags with no command": repeated(" -p maple21"),
  "bearers of words": repeated("Bearer "),
  "vendor prefixes": repeated("sk-"),
  "dots after a prefix": repeated(".", "ya29."),
  "starts of web tokens": repeated("eyJ-"),
  "starts of private keys": repeated("-----BEGIN PRIVATE KEY-----"),
  "a private key with no end": repeated(`${madeUp("line", 64)}\n`, "-----BEGIN PRIVATE KEY-----\n"),
  "data in data": repeated("data:", "kind: Secret\n"),
  "near misses after a cue": repeated("key aB3dE6gH9jK2mN5pQ8sT1v! "),
  "one long word": repeated("aB3"),
  "logins with no end": repeated(" login a"),
  "short lines with escapes before a long one": (chars) =>
    repeated("\\n\n")(chars / 2) + "a".repeat(chars / 2),
  "headings with no rows": repeated("password,"),
  "headings as rows": repeated("user,password\n"),
  "settings in one line": repeated('":"PASSWORD=$A'),
  backslashes: repeated("\\"),
  "escaped escapes": repeated("%2525"),
  "colour codes": repeated("\x1b[0m"),
  "many secrets that start alike": numbered((n) => `TOKEN=q7Zk2Xw9Lm4Rt6Vb${madeUp(n, 8)}\n`),
  "a secret that repeats itself": (chars) =>
    `TOKEN=${"q7Zk".repeat(chars / 8)}x\n${"q7Zk".repeat(chars / 8)}`,
};
