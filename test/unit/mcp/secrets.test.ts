import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hostOf } from "../../../electron/files/host.ts";
import { answer, apiError, call, result, user } from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { opencodeDatabase } from "../../support/logs/opencode.ts";
import { COMMANDS_AS_WORDS } from "../masking/commands-as-words.ts";
import { openMcp, writeSession } from "./client.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";

const APP = "/code/app";
// Nothing else in an answer has two of these capitals together, so any piece of a secret shows.
const PIECE = /[QXZJ]\d?[qxzj]|[qxzj]\d?[QXZJ]/;
const BARE = "Qx7Zj2Xq9Jz4Qj8Zx3Xz5Jq6";
const PRINTED = "Jz8Qx3Zj5Xq1Qz7Jx2Zq9Xj4";
const TOKEN = `ghp_${"Zq4Xj7Qz2Jx9".repeat(3)}`;
const PHRASE = "Jq1Zz Xx2Qq. Zj3Jj Qz4Xq";
const KEY_LINES = ["Xz8Qq1Jj6Zq3", "Jx5Zz9Qj2Xx7", "Qq6Jz3Xj8Zj1"].map((part) => part.repeat(6).slice(0, 64));
const NAMING = [
  user("Show the settings"),
  call("env"),
  result("env", `${TOKEN}\nAPI_TOKEN=${BARE}\npassword: "${PHRASE}"`),
  call("echo", "Bash", { command: "echo $SESSION_SECRET" }),
  result("echo", PRINTED),
  call("pem"),
  result("pem", ["-----BEGIN PRIVATE KEY-----", ...KEY_LINES, "-----END PRIVATE KEY-----"].join("\n")),
  answer("Shown."),
];

/** A text in which the secret begins `shown` characters before `cut`. */
const across = (cut: number, shown: number, secret: string) =>
  `${"lorem ipsum ".repeat(cut).slice(0, cut - shown - 1)} ${secret} and so on, for a while longer`;

test("no cut leaves a piece of a secret, though only another session names it", async () => {
  const home = scratchDir();
  writeSession(home, "naming", APP, ...NAMING);
  const cases = [BARE, TOKEN, PHRASE, PRINTED].flatMap((secret) =>
    [3, 9, 17].map((shown) => ({ secret, shown })),
  );
  for (const [index, { secret, shown }] of cases.entries()) {
    const at = (cut: number) => across(cut, shown, secret);
    const lines = [at(80), KEY_LINES[1]].map((line) => `+${line}`);
    const patch = { filePath: `${APP}/a.ts`, structuredPatch: [{ oldStart: 1, newStart: 1, lines }] };
    writeSession(
      home,
      `cut-${index}`,
      APP,
      user(at(160)),
      call("a", "Bash", { command: at(200) }),
      result("a", at(400), { is_error: true }),
      call("b", "Bash", { command: `git commit -m "${at(160)}"` }),
      result("b", `[main abc123${index}] ${at(160)}`),
      call("c", "Edit", { file_path: `${APP}/a.ts`, old_string: "a", new_string: at(80) }),
      result("c", at(160), {}, { toolUseResult: patch }),
      call("e"),
      result("e", `…9 tokens truncated…${TOKEN.slice(-14)} and ${BARE.slice(0, 13)}\n[cut]`),
      call("f"),
      result(
        "f",
        `${BARE.slice(0, 5)}…9 tokens truncated…${TOKEN.slice(-4)} ${BARE.replace(/.{8}$/, "\n$&")}`,
      ),
      answer(at(4000)),
      user(at(90)),
      apiError(`API Error: ${at(160)}`),
      // So much white space that the cut leaves no mark.
      user(`wide${" ".repeat(640 - 4 - shown - 4)}${secret}`),
      answer(at(240)),
      user(at(60)),
      [apiError(at(160)), answer(`${at(240)}, shall I?`), call("d", "Bash", { command: at(60) })][index % 3],
      index % 2 ? { type: "custom-title", customTitle: `Use ${secret.slice(0, shown - 1)}...` } : [],
    );
  }

  // The second server reads only the places that the first one noted.
  for (const run of [1, 2]) {
    const { use } = await openMcp(home, APP);
    const asked: [string, object][] = [
      ["list", {}],
      ["inbox", { older: true }],
      ["blame", { target: "a.ts" }],
      ["usage", { by: "session" }],
      ...["lorem", "longer", "Use", "failed", "file:a.ts", "commit:abc123"].map((query) => [
        "search",
        { query },
      ]),
      ["blame", { target: "abc123" }],
      ...[...cases.keys()].slice(0, run === 1 ? undefined : 1).flatMap((index) => {
        const key = `cut-${index}`;
        return [
          ["show", { key }],
          ["show", { key, loop: 1 }],
          ["changes", { key }],
          ["handoff", { key, size: 600 }],
          ...[2, 3, 4].map((loop) => ["inspect", { key, loop }]),
        ];
      }),
    ];
    for (const [name, input] of asked) {
      const text = await use(name, { size: 9000, ...input });
      if (name !== "usage") expect(text, name).toMatch(/^Quoted/);
      expect(
        text.split("\n").filter((line) => PIECE.test(line)),
        name,
      ).toEqual([]);
    }
  }
  const { dataDir } = hostOf(process.platform, {}, home);
  expect(readFileSync(join(dataDir, "index/secret-places.json"), "utf8")).not.toContain(BARE);
});

test("searches read the same whatever the secrets are", async () => {
  async function answersWith(secret: string, pin: number) {
    const home = scratchDir();
    writeSession(
      home,
      "s",
      APP,
      user(`Sign in with ${secret}`),
      call("a", "Login", { user: "ann", password: pin, env: [{ name: "API_KEY", value: `k${secret}` }] }),
      result("a", `API_TOKEN=${secret}\n\x1b[31m${secret.slice(0, 9)}\x1b[0m${secret.slice(9)}`),
      call("b", "Bash", { command: `git commit -m "Use ${secret}" && touch ${secret}.txt` }),
      result("b", `[main abc1234] Use ${secret}`),
      call("c", "Write", { file_path: `${APP}/${secret}.txt`, content: "" }),
      result("c"),
      Array.from({ length: 60 }, (_, n) => [
        call(`n${n}`),
        result(`n${n}`, n % 3 ? secret : `a mask, 7Z, number ${n}`),
      ]).flat(),
      apiError(`API Error: no such key ${secret}`),
      { type: "custom-title", customTitle: `About ${secret}` },
    );
    const { pages } = await openMcp(home, APP);
    const queries = [
      BARE,
      "Qx7Z",
      "Jq6",
      "7Z",
      "mask",
      "TOKEN=Q",
      "83920417",
      "file:Qx7",
      "API_TOKEN",
      "About",
    ];
    const answers = {};
    for (const query of queries) answers[query] = await pages("search", { query, size: 500 });
    return answers;
  }
  const answers = await answersWith(BARE, 83920417);
  expect(answers).toEqual(await answersWith("Bk4maskR8vT2wLp9NcY3hGd5", 56172938));
  expect(answers[BARE]).toEqual(["Nothing matches."]);
  expect(answers["7Z"].join().match(/number \d+/g)).toHaveLength(20);
  expect(answers["API_TOKEN"][0]).toContain("API_TOKEN=[masked]");
});

test("a secret is masked in a library that is read on several threads, and in what was answered before it was named", async () => {
  const home = scratchDir();
  const filler = [call("long"), result("long", "lorem ipsum\n".repeat(250_000))];
  for (const id of ["a", "b", "c"])
    writeSession(home, id, APP, user(`Use ${BARE} and ${PRINTED} for ${id}`), filler, answer("Used."));
  writeSession(home, "d", APP, user("Show it"), filler, call("env"), result("env", `API_TOKEN=${BARE}`));
  const { use } = await openMcp(home, APP);
  expect(await use("list")).toContain(`Use [masked] and ${PRINTED} for b`);

  writeSession(home, "naming", APP, ...NAMING);
  expect(await use("list")).toContain("Use [masked] and [masked] for b");
  const again = await openMcp(home, APP);
  expect(await again.use("list")).toContain("Use [masked] and [masked] for b");
});

test("a diff that a database holds is masked by what its prompt named", async () => {
  const dir = scratchDir();
  {
    using database = opencodeDatabase(join(dir, "opencode.db"));
    const session = database.session("ses_a");
    session.prompt(`DB_PASSWORD=${BARE} goes in the list`);
    const input = { filePath: "/work/shop/a.py", oldString: "[]", newString: `["${BARE}"]` };
    const metadata = { diff: `--- a\n+++ b\n@@ -1,1 +1,1 @@\n-values = []\n+values = ["${BARE}"]\n` };
    const state = { status: "completed", input, output: "ok", metadata };
    session.reply([{ type: "tool", callID: "c", tool: "edit", state }]);
  }
  const { use } = await openMcp(scratchDir(), dir, { dirs: [dir], seesAll: true });
  expect(await use("changes", { key: "opencode:ses_a", file: "a.py" })).toContain('+values = ["[masked]"]');
});

test("a password in a command's list of words is masked, and so is what an unseen original names", async () => {
  const home = scratchDir();
  const [original, fork] = [1, 2].map((n) => codex.THREAD.slice(0, -1) + n);
  const write = (id, fields, ...lines) =>
    writeLog(
      join(home, ".codex", codex.rolloutName("", id)),
      ...codex.log(codex.meta({ id, ...fields }), ...lines),
    );
  const base = write(original, { cwd: "/code/private" }, codex.turn("t", `API_TOKEN=${BARE}`, "Noted."));
  write(
    fork,
    {
      cwd: APP,
      forked_from_id: original,
      history_base: { thread_id: original, end_byte_offset: readFileSync(base).length },
    },
    codex.start("u"),
    codex.prompt(`Try ${BARE}`),
    codex.call("c", "shell", { command: ["mysql", "-uroot", "-psunshine"] }),
    codex.output("c", "ok"),
    codex.complete("u"),
  );
  const { use } = await openMcp(home, APP);
  const key = `codex:${fork}`;
  const [shown, handoff] = [await use("show", { key, loop: 1 }), await use("handoff", { key })];
  expect(shown).toContain("-p[masked]");
  expect(handoff).toContain("Try [masked]");
  expect(handoff).not.toContain(original);
});

test.each(COMMANDS_AS_WORDS)("a step shows no password from a command's list of words: %j", async (input) => {
  const home = scratchDir();
  writeSession(home, "words", APP, user("Go"), call("c", "mcp__box__run", input), result("c"));
  const shown = await (await openMcp(home, APP)).use("show", { key: "claude-code:words", loop: 1, step: 2 });
  expect(shown).toContain("[masked]");
  expect(shown).not.toContain("sunshine");
});
