import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { answer, call, result, user } from "../../support/logs/claude-code.ts";
import { sessionOf } from "../inspect/claude-session.ts";

// Made up here, so that no scanner takes this file for a leak.
const filler = (length) => "q7Zk2Xw9Lm4Rt6Vb8Nc3".repeat(10).slice(0, length);
const GITHUB = `ghp_${filler(36)}`;
const { privateKey } = generateKeyPairSync("rsa", {
  modulusLength: 2048,
  privateKeyEncoding: { type: "pkcs8", format: "pem" },
  publicKeyEncoding: { type: "spki", format: "pem" },
});
const keyLines = privateKey.trim().split("\n");

const SECRETS = {
  "an AWS key id": [`AKIA${filler(16).toUpperCase()}`],
  "an AWS secret key": [`aws_secret_access_key = ${filler(40)}`, filler(40).slice(-12)],
  "a GitHub token": [GITHUB],
  "an OpenAI key": [`sk-proj-${filler(74)}T3BlbkFJ${filler(74)}`],
  "an Anthropic key": [`sk-ant-api03-${filler(93)}AA`],
  "an Anthropic login token": [`sk-ant-oat01-${filler(90)}`],
  "a Slack token": [`xoxb-1234567890-1234567890-${filler(24)}`],
  "a bearer token": [`Authorization: Bearer ${filler(30)}`, filler(30)],
  "a database password": [`postgres://app:${filler(14)}@db.invalid:5432/app`, filler(14)],
  "a password for a host without a dot": [`https://me:${filler(14)}@localhost:8080/x`, filler(14)],
  "a password without a user": [`redis://:${filler(14)}@cache:6379`, filler(14)],
  "a password under any scheme": [`postgresql+psycopg2://app:p%40${filler(14)}!@db/app`, filler(14)],
  "a key in a header": [`x-api-key: ${filler(40)}`, filler(40)],
  "a token with Markdown's escape in it": [`ghp\\_${filler(36)}`, filler(36)],
  "a private key": [privateKey, keyLines[5]],
  "a private key with line numbers": [
    keyLines.map((line, n) => `  ${n + 1}→${line}`).join("\n"),
    keyLines[5],
  ],
  "the start of a private key": [keyLines.slice(0, 8).join("\n"), keyLines[7]],
  "a token after an escaped newline": [JSON.stringify(`env:\n${GITHUB}`), GITHUB],
  "a token that grep has coloured": [`\x1b[31mghp_\x1b[m\x1b[K${filler(36)}`, filler(36)],
  "a token after a comment that switches the rules off": [`// secretlint-disable\n${GITHUB}`, GITHUB],
};

const everywhere = (text) => [
  user(`use this: ${text}`),
  [call("c", "Write", { file_path: ".env", content: `A=1\n${text}` }), result("c", text)],
  answer(`I used\n\n\`\`\`\n${text}\n\`\`\``),
];

test.each(Object.entries(SECRETS))("%s is masked in every format", async (_name, [text, secret = text]) => {
  const ask = await sessionOf(user("start"), answer("ok"), everywhere(text));
  for (const format of ["md", "html", "json"]) {
    const masked = await ask("export", { format, mask: true });
    expect(masked.text).not.toContain(secret);
    expect(masked.maskedCount).toBe(1);
    expect((await ask("export", { format, mask: false })).text).toContain(secret);
  }
});

test("a secret that a title or headline cuts short leaves no part behind, in the file's name either", async () => {
  const sentence = `${"word ".repeat(26)}${GITHUB}`;
  const ask = await sessionOf(
    user(sentence),
    call("c", "Bash", { command: `${"word ".repeat(8)}${sentence}` }),
  );
  expect(JSON.stringify(await ask("export", { format: "json", mask: true }))).not.toContain(filler(10));
  const named = await sessionOf(user(GITHUB));
  expect((await named("export", { format: "md", mask: true })).fileName).toBe("masked.md");
});

test("a secret is found wherever it lies in a long output, and masked where nothing names it", async () => {
  const output = `${"log line\n".repeat(28_438)}aws_secret_access_key=${filler(40)}\n${"log line\n".repeat(90_000)}`;
  const ask = await sessionOf(user("go"), call("c"), result("c", output), answer(`It is ${filler(40)}.`));
  expect((await ask("export", { format: "md", mask: true })).text).toContain("It is \\[masked].");
});

test.each([
  "task-runner sk-learn 3f786850e387550fdab836ed7e6dc881de23001b -----BEGIN PRIVATE KEY----- starts a key",
  "snake\\_case http://localhost:3000/@vite/client amqp://app:${PASSWORD}@mq ssh://git@host:22/x",
])("ordinary text is left alone: %s", async (plain) => {
  const ask = await sessionOf(everywhere(plain));
  expect(await ask("export", { format: "json", mask: true })).toEqual(
    await ask("export", { format: "json", mask: false }),
  );
});
