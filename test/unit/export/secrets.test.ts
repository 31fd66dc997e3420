import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loopscope } from "../../support/cli.ts";
import { answer, call, interrupt, log, result, user } from "../../support/logs/claude-code.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";
import { sessionOf } from "../inspect/claude-session.ts";
import { COMMANDS_AS_WORDS } from "../masking/commands-as-words.ts";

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
  "a password with a backslash and a quote": [`PASSWORD='${filler(14)}\\"x'`, filler(14)],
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

test("an export lists what it masked by name, as the dialog did before it", async () => {
  const ask = await sessionOf(
    [user("start"), answer("ok")],
    everywhere(`DB_PASSWORD=${filler(20)}`),
    everywhere(`${GITHUB} and ${GITHUB.replace("q7", "r8")}`),
  );
  const github = { kind: "token", name: "GitHub", count: 2 };
  const { masked } = await ask("export", { format: "md", mask: true });
  expect(masked).toEqual([github, { kind: "password", name: "DB_PASSWORD", count: 1 }]);
  expect(await ask("secretsToMask")).toEqual(masked);
  expect(await ask("secretsToMask", { loop: 2 })).toEqual([github]);
});

test.each(["sunshine", filler(24)])(
  "a tool's input named password is masked in its headline too: %s",
  async (password) => {
    const ask = await sessionOf(
      user("log in"),
      call("c", "mcp__db__connect", { user: "ann", password }),
      interrupt,
    );
    for (const format of ["md", "html", "json"])
      expect((await ask("export", { format, mask: true })).text).not.toContain(password);
    const note = await ask("handoff", { loop: 0 });
    expect(note).toContain("ann [masked]");
    expect(note).not.toContain(password);
  },
);

test("a handoff masks a secret that only a step outside the note names", async () => {
  const ask = await sessionOf(
    user("go"),
    call("c"),
    result("c", `API_TOKEN=${filler(24)}`),
    answer(`It is ${filler(24)}.`),
  );
  expect(await ask("handoff", { loop: 0 })).toContain("It is [masked].");
});

test("an export of one loop masks a secret that an earlier loop names", async () => {
  const ask = await sessionOf([user("go"), answer(`API_TOKEN=${filler(24)}`)], user(`Use ${filler(24)}`));
  expect((await ask("export", { format: "json", mask: true, loop: 1 })).text).toContain("Use [masked]");
});

test.each(["long before", "later"])(
  "one loop and its handoff mask a secret that is named %s",
  async (when) => {
    const naming = [user("Look"), call("n", "Bash"), result("n", `API_TOKEN=${filler(24)}`), answer("Seen.")];
    const between = Array.from({ length: 300 }, (_, n) => [
      call(`c${n}`, "Bash"),
      result(`c${n}`, "ok ".repeat(5000)),
    ]);
    const [work, using] = [
      [user("Work"), ...between.flat(), answer("Done.")],
      [user(`Use ${filler(24)}`), answer("Yes.")],
    ];
    const [lines, loop] = when === "later" ? [[using, work, naming], 0] : [[naming, work, using], 2];
    const ask = await sessionOf(...lines.flat());
    for (const text of [
      (await ask("export", { format: "md", mask: true, loop })).text,
      await ask("handoff", { loop }),
    ]) {
      expect(text).toMatch(/Use \\?\[masked/);
      expect(text).not.toContain(filler(8));
    }
  },
);

test("a value that an edit gives bare is masked if the logged diff names it", async () => {
  const structuredPatch = [
    { oldStart: 1, newStart: 1, lines: ["-  password: old", `+  password: ${filler(20)}`] },
  ];
  const ask = await sessionOf(
    user("go"),
    call("c", "Edit", { file_path: "/app/c.yml", old_string: "old", new_string: filler(20) }),
    result("c", "ok", {}, { toolUseResult: { filePath: "/app/c.yml", structuredPatch } }),
    user(`Use ${filler(20)}`),
  );
  for (const loop of [undefined, 0, 1])
    expect((await ask("export", { format: "json", mask: true, loop })).text).not.toContain(filler(8));
});

test("the command names what it masked", () => {
  const dir = scratchDir();
  const env = Array.from("ABCDEFG")
    .map((letter) => `${letter}_TOKEN=${letter}${filler(20)}`)
    .join("\n");
  writeFileSync(
    join(dir, "s.jsonl"),
    jsonLines(...log([user("go"), answer(`${env}\nA_TOKEN=${filler(9)}`)])),
  );
  expect(loopscope(["export", "claude-code:s", "--dir", dir]).stderr).toBe(
    "Masked 8 secrets: A_TOKEN (2 tokens), B_TOKEN (token), C_TOKEN (token), D_TOKEN (token), E_TOKEN (token), and 2 more.\n",
  );
});

test("a long word that a title or headline cuts short stays", async () => {
  const text = `${"word ".repeat(20)}${"src/components/".repeat(20)}`;
  const ask = await sessionOf(user(text), call("c", "Bash", { command: text }));
  expect(await ask("export", { format: "json", mask: true })).toEqual(
    await ask("export", { format: "json", mask: false }),
  );
});

const shell = (command) => ["Bash", { command }];

test.each([
  [shell("echo $DB_PASSWORD"), "hazel2027"],
  [shell('cd app && echo "${STRIPE_API_KEY}"'), filler(30)],
  [shell("printenv SESSION_SECRET"), filler(30)],
  [shell("grep API_TOKEN .env | cut -d= -f2"), filler(30)],
  [shell("curl -s localhost/login | jq -r .token"), filler(30)],
  [shell("cat ~/.config/app/token"), filler(30)],
  [shell(`python -c "import os; print(os.environ['WEBHOOK_SECRET'])"`), filler(30)],
  [shell('node -e "console.log(process.env.JWT_SECRET)"'), filler(30)],
  [shell("bin/rails runner 'puts Rails.application.secret_key_base'"), filler(30)],
  [shell("openssl rand -base64 24"), filler(32)],
  [shell("az storage account keys list -n shop"), filler(30), '    "value": "', '",'],
  [shell("op read op://Infra/Postgres/password"), "quiet-harbour-green-kettle"],
  [shell("cat /run/secrets/db"), "hazel2027"],
  [shell("kubectl get secret db -o jsonpath='{.data.url}' | base64 -d"), filler(16)],
  [["Read", { file_path: "/app/config/master.key" }], filler(32), "     1\t"],
  [["Write", { file_path: "/app/db_password.txt", content: "hazel2027\n" }], "hazel2027", "Wrote "],
])(
  "a bare value is masked when its call names it: %j",
  async ([name, input], secret, lead = "", tail = "") => {
    const ask = await sessionOf(
      [user("Look"), call("c", name, input), result("c", `${lead}${secret}${tail}\n`), answer("Seen.")],
      [user("Use it"), answer(`I used ${secret} there.`)],
    );
    const texts = [
      (await ask("export", { format: "json", mask: true })).text,
      (await ask("export", { format: "md", mask: true, loop: 1 })).text,
      await ask("handoff"),
    ];
    for (const text of texts)
      expect([text.includes("[masked]"), text.includes(secret)]).toEqual([true, false]);
  },
);

test.each([
  ['echo "checking the token"; uuidgen', filler(30)],
  ["cat src/token.ts", filler(30)],
  ["echo $AWS_REGION; echo ${#AWS_SECRET_ACCESS_KEY}", "eu-central-1\n40"],
  ["echo $API_TOKEN | wc -c; git rev-parse HEAD", "3f9a7c1e5b8d42e6a0c4f7b2d9e1a6c3b8d42e6a"],
  ["echo $DB_PASSWORD | wc -c; ls", "report2027.txt"],
])("the output of %s is no secret", async (command, printed) => {
  const ask = await sessionOf(user("Look"), call("c", "Bash", { command }), result("c", printed));
  expect((await ask("export", { format: "md", mask: true })).maskedCount).toBe(0);
});

test.each([
  "Fix it\ndb:\n  password: GreenTurtle\n  host: x",
  "Import these\nuser,password\nann,GreenTurtle\nbob,BlueWhale",
  "Log in\nmachine a.invalid\nlogin ann\npassword GreenTurtle\n",
])("a password that only its layout marks is not in the title or the file's name: %j", async (prompt) => {
  const ask = await sessionOf([user(prompt), answer("Done.")]);
  const { text, fileName } = await ask("export", { format: "md", mask: true });
  expect([fileName, text].join()).not.toMatch(/GreenTurtle/i);
});

test.each([
  ["a cut output", `API_KEY=${filler(20)}Hn5Jc6Fd1G`, `node app ${filler(20)}Hn5\n...`, filler(20)],
  ["a line of a private key", privateKey, `k.pem:3:${keyLines[2]}`, keyLines[2].slice(20, 40)],
  [
    "a shell's escapes",
    "DB_PASSWORD='Zq8vK2m$p9Lw4Rt!7uB3'",
    String.raw`./connect "Zq8vK2m\$p9Lw4Rt\!7uB3"`,
    "p9Lw4Rt",
  ],
])("a secret is known again in %s", async (_, naming, repeat, piece) => {
  const ask = await sessionOf([user(naming), call("t"), result("t", repeat), answer("Done.")]);
  expect((await ask("export", { format: "json", mask: true })).text).not.toContain(piece);
});

test("a suggested title leaves out a word that only an output shows to be a secret", async () => {
  const env = [call("t", "Bash", { command: "cat .env" }), result("t", `DB_PASSWORD=${filler(20)}`)];
  const ask = await sessionOf([
    user(`Replace the old value ${filler(20)} in the deploy script`),
    env,
    answer("Done."),
  ]);
  expect(await ask("suggestTitle")).not.toContain(filler(6));
});

test("an export waits for the older sessions that are still being read", async () => {
  const dir = scratchDir();
  const write = (id, text, fields = {}) =>
    writeLog(
      join(dir, `${id}.jsonl`),
      ...log(user("Go"), answer(text)).map((line) => ({ ...line, sessionId: id, ...fields })),
    );
  const fork = write("fork", `It is ${filler(20)}.`, { forkedFrom: { sessionId: "original" } });
  const { ask, catalog } = await openService([dir]);
  write("original", `API_TOKEN=${filler(20)}\n${"and so on ".repeat(500_000)}`);
  const reading = catalog.rescan();
  const { text } = await ask("export", { key: catalog.at(fork)[0].key, format: "json", mask: true });
  await reading;
  expect(text).toContain("It is [masked].");
});

test.each(COMMANDS_AS_WORDS)("a password in a command's list of words is masked: %j", async (input) => {
  const ask = await sessionOf(user("Go"), call("c", "mcp__box__run", input), result("c"));
  const { text } = await ask("export", { format: "json", mask: true });
  expect(text).toContain("[masked]");
  expect(text).not.toContain("sunshine");
});

test.each([
  `Authorization: Basic ${btoa("ann:maple2021")}`,
  `kind: Secret\ndata:\n  db: ${btoa("maple2021")}`,
])("a password is masked where it stands decoded, after %j", async (naming) => {
  const ask = await sessionOf(user("Go"), call("c"), result("c", naming), answer("Tried maple2021 as ann."));
  expect((await ask("export", { format: "md", mask: true })).text).toMatch(/Tried \\?\[masked] as ann/);
});
