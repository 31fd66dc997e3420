// Secrets that only the step around them names, in the shapes in which agents log such steps.
import { join } from "node:path";
import { expect, test } from "vitest";
import { answer, attachment, call, log, result, user } from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";
import { sessionOf } from "../inspect/claude-session.ts";
import { madeUp } from "../masking/forms.ts";
import { openMcp, writeSession } from "../mcp/client.ts";

const SECRET = "hazel2027";
const json = JSON.stringify;
const script = (input, text) => [
  codex.item("custom_tool_call", { call_id: "s", name: "exec", input }),
  codex.item("custom_tool_call_output", {
    call_id: "s",
    output: ["Script completed\nOutput:\n", text].map((text) => ({ type: "input_text", text })),
  }),
];
const running = (cmd) => `const r = await tools.exec_command({ cmd: ${json(cmd)} });\ntext(r);`;
const tool = (name, input, output, id = name) => [codex.call(id, name, input), codex.output(id, output)];
const PATCH = `*** Begin Patch\n*** Add File: config/master.key\n+${SECRET}\n*** End Patch`;
const PROMPTED = tool("exec_command", { cmd: "ssh box" }, "Output:\nann@box's password: ");
const QUESTION = { questions: [{ question: "What is the database password?" }] };

const IN_CODEX = {
  "a script's output": script(running('echo "$DB_PASSWORD"'), `${SECRET}\n`),
  "a script's output in JSON": script(running("cat master.key"), json({ exit_code: 0, output: SECRET })),
  "a script's patch": script(`text(await tools.apply_patch(${json(PATCH)}));`, "{}"),
  "a patch": tool("apply_patch", { input: PATCH }, "Success"),
  "a file that sed shows": tool("exec_command", { cmd: "sed -n '1,9p' master.key" }, SECRET),
  "what is typed at a prompt": [...PROMPTED, ...tool("write_stdin", { chars: `${SECRET}\n` }, "")],
  "what a script types": [...PROMPTED, ...script(`tools.write_stdin({ chars: "${SECRET}\\n" })`, "")],
  "an answer": tool("request_user_input", QUESTION, json({ answers: { db: { answers: [SECRET] } } })),
};
const IN_CLAUDE_CODE = {
  "an answer": [
    call("c", "AskUserQuestion", QUESTION),
    result("c", `Answered: "Which?"="${SECRET}". Go on.`),
  ],
  "a prompt that answers a reply": [answer("I need the database password."), user(`It's ${SECRET}`)],
  "the output of the person's own command": [
    user("<bash-input>echo $DB_PASSWORD</bash-input>"),
    user(`<bash-stdout>${SECRET}</bash-stdout>`),
  ],
  "an attached file": [
    attachment("file", { content: { file: { content: `A=1\nDB_PASSWORD=${SECRET}\n` } } }),
  ],
  "an edit": [call("c", "Edit", { file_path: "/app/master.key", old_string: "a", new_string: SECRET })],
  "a here-document": [call("c", "Bash", { command: `cat > master.key <<EOF\n${SECRET}\nEOF` })],
};

async function expectMasked(home, key) {
  const { ask } = await openService([home]);
  const { use } = await openMcp(home, home, { seesAll: true });
  const { text } = await ask("export", { key, format: "json", mask: true });
  for (const shown of [text, await ask("handoff", { key }), await use("handoff", { key })]) {
    expect(shown).toContain("Used [masked] there");
    expect(shown).not.toContain(SECRET);
  }
}

test.each(Object.entries(IN_CODEX))("a bare value is masked in Codex: %s", async (_name, lines) => {
  const home = scratchDir();
  const [start, prompt, reply] = [codex.start("a"), codex.prompt("go"), codex.reply(`Used ${SECRET} there`)];
  const rollout = codex.log(codex.meta(), start, prompt, lines, reply, codex.complete("a"));
  writeLog(join(home, ".codex", codex.rolloutName()), ...rollout);
  await expectMasked(home, `codex:${codex.THREAD}`);
});

test.each(Object.entries(IN_CLAUDE_CODE))(
  "a bare value is masked in Claude Code: %s",
  async (_name, lines) => {
    const home = scratchDir();
    writeSession(home, "s", "/app", user("go"), lines, answer(`Used ${SECRET} there`));
    await expectMasked(home, "claude-code:s");
  },
);

test.each([
  ["s", "agent-a"],
  ["agent-a", "s"],
  ["agent-a", "agent-b"],
])("a bare value is masked in %s when only %s names it", async (using, naming) => {
  const home = scratchDir();
  for (const id of ["s", "agent-a", "agent-b"]) {
    const named = id === naming ? [call("c"), result("c", `DB_PASSWORD=${SECRET}`)] : [];
    const lines = log(user("go"), named, answer(id === using ? `Used ${SECRET} there` : "Done"));
    if (id === "s") writeLog(join(home, ".claude/projects/app/s.jsonl"), ...lines);
    else
      writeLog(
        join(home, `.claude/projects/app/s/subagents/${id}.jsonl`),
        ...lines.map((line) => ({ ...line, isSidechain: true })),
      );
  }
  await expectMasked(home, `claude-code:${using}`);
});

test.each([
  ["Which branch?", "release2027"],
  ["The password check is done.", "release2027"],
  ["Which hash for the password?", "use argon2id"],
  ["Should the password go to vault2027 or to the file?", "vault2027"],
  ["Which commit leaked the token?", madeUp("commit", 40, "0123456789abcdef")],
])("what answers %s is no secret", async (question, answered) => {
  const ask = await sessionOf(user("go"), answer(question), user(answered));
  expect(await ask("secretsToMask")).toEqual([]);
});

test.each([3, 5])("a headline that is cut %i characters into a secret keeps none", async (chars) => {
  const command = `${"x".repeat(191 - chars)}; echo "${SECRET}" | docker login --password-stdin`;
  const ask = await sessionOf(user("go"), call("c", "Bash", { command }));
  const { text } = await ask("export", { format: "html", mask: true });
  expect(text).toContain('echo "[masked]…');
});

test("a commit's subject that is cut inside a secret keeps none of it in a handoff", async () => {
  const subject = `${"x".repeat(148)}; echo "${SECRET}" | docker login --password-stdin`;
  const ask = await sessionOf(
    user("go"),
    call("c", "Bash", { command: "git commit -F message" }),
    result("c", `[main abc1234] ${subject}\n 1 file changed`),
  );
  expect(await ask("handoff")).toContain('echo "[masked]…');
});

test("a session's key is no secret", async () => {
  const home = scratchDir();
  const id = madeUp("id", 24);
  writeSession(home, id, "/app", user("go"));
  const { ask } = await openService([home]);
  expect(await ask("secretsToMask", { key: `claude-code:${id}` })).toEqual([]);
});

const bash = (command, output) => [call("c", "Bash", { command }), result("c", output)];
const edit = (old_string, new_string) =>
  call("c", "Edit", { file_path: "/app/.env", old_string, new_string });

/** All that export, handoff and MCP show of a session with one loop. */
async function everythingShown(...lines) {
  const home = scratchDir();
  writeSession(home, "s", "/app", ...lines);
  const [{ ask }, { use }] = [await openService([home]), await openMcp(home, "/app")];
  const key = "claude-code:s";
  const shown = [await ask("handoff", { key })];
  for (const format of ["md", "html", "json"])
    shown.push((await ask("export", { key, format, mask: true })).text);
  for (const tool of ["show", "inspect", "changes", "handoff"]) shown.push(await use(tool, { key, loop: 1 }));
  for (const step of [1, 2, 3]) shown.push(await use("show", { key, loop: 1, step }));
  return shown.join("\n");
}

test.each(
  Object.entries({
    "echo prints it": bash("cd app && echo $DB_PASSWORD", "sunshine\n"),
    "it is one line of an output": bash("./show-login", "ann\r\nsunshine\r\n"),
    "a script passes it on": bash("./run", json({ output: "ann\nsunshine\n" })),
    "a file holds it": [call("c", "Read", { file_path: "/app/db" }), result("c", "     1\tsunshine\n")],
    "it is an edit's old string": [edit("sunshine", "$FROM_VAULT"), result("c")],
    "it is an edit's new string": [edit("changeme", "sunshine"), result("c")],
    "a failed edit gives it": [
      edit("sunshine", "x"),
      result("c", "Not found.\nString: sunshine", { is_error: true }),
    ],
    "it is written to a file": [
      call("c", "Write", { file_path: "/app/db", content: "sunshine\n" }),
      result("c"),
    ],
    "another tool takes it": [call("c", "mcp__fs__replace", { path: "a", find: "sunshine" }), result("c")],
    "it is in quotes": answer("I tried `sunshine`, and then connect('ann', 'sunshine')."),
    "a sentence gives it": answer("The password of the database is sunshine."),
  }),
)("a known password that is a plain word is masked where %s", async (_name, lines) => {
  const named = [call("env"), result("env", "DB_PASSWORD=sunshine")];
  const shown = await everythingShown(user("go"), named, lines);
  expect(shown.match(/.*sunshine.*/g)).toBeNull();
});

test("a short plain password is masked in quotes after a word about secrets", async () => {
  const ask = await sessionOf(user("DB_PASSWORD=dragon"), answer("The login takes `dragon`."));
  expect((await ask("export", { format: "md", mask: true })).text).toContain("takes `[masked]`");
});

test.each([
  ["echo $DB_PASSWORD", "¤"],
  ["echo $DB_PASSWORD", "Wall time: 0.1 seconds\nOutput:\n¤"],
  ["echo $DB_PASSWORD", "Output: ¤"],
  ["echo Looking; printenv JWT_SECRET", "WARN the file is old\nLooking\n¤\nShell cwd was reset to /app"],
  ["echo $DB_USER $DB_PASSWORD", "app ¤"],
  ["echo $DB_PASSWORD $DB_HOST $UNSET_PORT done", "¤ db 5432 done"],
  ['echo "$DB_USER:$DB_PASSWORD@$DB_HOST"', "app:¤@db.internal"],
  ['cd app && source .env && echo "using [${PGPASSWORD}] there" && ls', "using [¤] there\nREADME"],
  ['echo -e "host: $HOST\\nwith $SMTP_PASS now"', "host: mail\nwith ¤ now"],
  ['printf "%s %s\\n" "$USER" "$SMTP_PASS"', "mailer ¤"],
  ["echo $DB_USER; echo $DB_PASSWORD", "app\n¤"],
  ["docker exec db printenv DB_USER DB_PASSWORD", "app\n¤"],
  ["docker exec db sh -c 'echo got $DB_PASSWORD'", "got ¤"],
  ['echo "state: ${DB_PASSWORD:+set} ${DB_PASSWORD:-unset}"', "state: set ¤"],
  ['Write-Host "using $env:DB_PASSWORD now"', "using ¤ now"],
  ["cmd /c echo using %DB_PASSWORD% now", "using ¤ now"],
])("the value that %s prints is masked, and nothing beside it", async (command, output) => {
  for (const secret of ["sunshine", "Tr0ub4dor&3x"]) {
    const shown = await everythingShown(
      user("go"),
      bash(
        command,
        output.replace("¤", () => secret),
      ),
    );
    expect(shown).not.toContain(secret.slice(0, 8));
    expect(shown).toContain(output.replace("¤", "[masked]"));
  }
});

test.each([
  ['set -x; ./login app "$DB_PASSWORD" $DB_HOST', "+ ./login app ¤ db\nconnected"],
  ['set -euxo pipefail; if [ -n "$DB_PASSWORD" ]; then ./go; fi', "+ '[' -n ¤ ']'\n+ ./go"],
  ["bash -x -c 'echo \"$DB_PASSWORD\" | ./login'", "+ echo ¤\n+ ./login\nconnected"],
  ["set -e -o xtrace\n./login $DB_USER\n./login app $SMTP_PASS", "+ ./login app\n++ ./login app ¤"],
  ["zsh -xc './login $PGPASSWORD'", "+zsh:1> ./login ¤"],
])("the value that the trace of %s shows is masked, and nothing beside it", async (command, output) => {
  for (const secret of ["sunshine", "'Tr0ub4dor&3x'", SECRET]) {
    const traced = bash(
      command,
      output.replace("¤", () => secret),
    );
    const shown = await everythingShown(user("go"), traced);
    expect(shown).not.toContain(secret.slice(1, 8));
    expect(shown).toContain(output.replace("¤", secret.replace(/[^']+/, "[masked]")));
  }
});

test("a check that is meant to hide a token, and prints it, is masked", async () => {
  const check = bash('echo "state: ${API_TOKEN:+set}${API_TOKEN:-unset}"', `state: set${SECRET}`);
  expect(await everythingShown(user("go"), check)).not.toContain(SECRET);
});

test.each([
  ['echo "$DB_PASSWORD" >/dev/null && ./check', "connected"],
  ['echo "$DB_PASSWORD" | docker login --password-stdin', "Succeeded"],
  ["echo $DB_USER $DB_PASSWORD; ./check", "app\nnothing configured"],
  ['echo "state: ${DB_PASSWORD:+present}"', "state: present"],
  ['echo "state: ${DB_PASSWORD:-missing}"', "state: missing"],
  ["set -x; ./login $DB_PASSWORD staging", "+ ./login staging"],
  ['set -x; [ -n "$DB_PASSWORD" ] && ./deploy staging', "+ '[' -n '' ']'"],
  ['echo "length ${#DB_PASSWORD}"', "length 1024"],
  ['node -e "console.log(typeof auth.hashPassword)"', "function"],
  ["kubectl get secret db-password -o jsonpath={.metadata.namespace}", "production"],
  ['python -c "print(tok.pad_token); print(model.name)"', "None\nWren2.5-7B-Instruct"],
  ["export S=$(openssl rand -hex 32); docker run -d app", madeUp("id", 64, "0123456789abcdef")],
  ["echo 'it reads $DB_PASSWORD'", "it reads $DB_PASSWORD"],
])("%s prints no secret", async (command, output) => {
  expect(await everythingShown(user("go"), bash(command, output))).not.toContain("masked]");
});

test.each([
  ["sunshine", "We had sunshine all day.\n- sunshine\nsrc/sunshine/index.ts"],
  ["postgres", 'sql.Open("postgres", url)\npostgres'],
  ["stale", 'newBranch("stale")'],
  ["shell", "in a shell"],
  ["reply", "in a reply"],
])("with the password %s, ordinary uses and the export's own words stay", async (word, text) => {
  const ask = await sessionOf(user("go"), bash("cat .env", `DB_PASSWORD=${word}`), answer(text));
  for (const format of ["md", "json"]) {
    const whole = (await ask("export", { format, mask: false })).text;
    const masked = (await ask("export", { format, mask: true })).text;
    expect(masked.replace(/ · 1 secret masked|(?<="maskedCount": )1/, "")).toBe(
      whole.replace(`=${word}`, "=[masked]").replace(/(?<="maskedCount": )0/, ""),
    );
  }
});
