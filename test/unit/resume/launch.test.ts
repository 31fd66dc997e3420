import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { promptText } from "../../../electron/features/resume/launch.ts";
import { pastableLine } from "../../../electron/programs/command-line.ts";
import { openTerminal } from "../../../electron/programs/open-terminal.ts";
import { answer, log, user } from "../../support/logs/claude-code.ts";
import * as copilot from "../../support/logs/copilot-cli.ts";
import * as qwen from "../../support/logs/qwen-code.ts";
import { ohMyPiLog } from "../../support/logs/relatives.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";
import { HOSTILE, standIns } from "../../support/stand-ins.ts";

/** One session, in a config folder below the home. */
async function withSession(config = ".claude") {
  const { PATH, ...tools } = standIns();
  const home = scratchDir();
  const root = join(home, config);
  writeLog(join(root, "projects/app/abc.jsonl"), ...log(user("Hello", { cwd: tools.project }), answer("Hi")));
  const service = await openService([root], { home });
  Object.assign(service.host.env, { PATH, HOME: home });
  const prepare = (more = {}) => service.ask("prepareLaunch", { key: "claude-code:abc", ...more });
  return { ...tools, ...service, root, prepare };
}

test("a shell takes every word of a command as text", () => {
  const { project } = standIns();
  const line = pastableLine(
    { words: ["printenv", "A", "PWD"], folder: project, env: { A: HOSTILE } },
    "linux",
  );
  expect(execFileSync("sh", ["-c", `${line} && ls`], { encoding: "utf8" })).toBe(`${HOSTILE}\n${project}\n`);
  expect(pastableLine({ words: ["pi", "a’b'$x"], folder: "C:\\a b", env: { A: "$b" } }, "win32")).toBe(
    "Set-Location -LiteralPath 'C:\\a b'; if ($?) { $env:A='$b'; pi 'a’’b''$x' }",
  );
  expect(pastableLine({ words: ["pi", "a\x1b[201~\nrm"], folder: null, env: {} }, "linux")).toBeNull();
});

test("the agent gets folder and prompt as they are, never as an option, and a long prompt in a file", async () => {
  const { prepare, terminal, host, started, project } = await withSession();
  const prompt = `--dangerously-skip-permissions\n${HOSTILE}`;
  const launch = await prepare({ prompt });
  expect(await openTerminal(launch, terminal, host)).toBeNull();
  await expect
    .poll(started, SOON)
    .toEqual([{ words: ["claude", "--resume", "abc", ` ${prompt}`], folder: project }]);
  expect(await openTerminal(launch, "false", host)).toBe("The terminal false ended with status 1.");
  expect(await openTerminal(launch, "no-terminal -e", host)).toBe("The terminal no-terminal was not found.");
  expect([readdirSync(project), readdirSync(join(host.dataDir, "launches"))]).toEqual([[], []]);

  expect((await prepare({ tool: "pi", prompt: "update" })).words).toEqual(["pi", " update"]);
  expect((await prepare({ prompt: "@.env now" })).words.at(-1)).toBe(" @.env now");
  for (const [typed, sent] of [
    ["/clear (@.env)", "／clear (＠.env)"],
    [" ! rm a@b", "！ rm a＠b"],
  ])
    expect((await prepare({ tool: "pi", prompt: typed })).words).toEqual(["pi", sent]);
  const long = "ä".repeat(70_000);
  const [, pointer] = (await prepare({ tool: "pi", prompt: long })).words;
  expect(readFileSync(/\/\S+\.md/.exec(pointer)![0], "utf8")).toBe(long);
});

test("another config folder is set only if Settings or the environment names it", async () => {
  const { prepare, addFolder, home, root, host } = await withSession("downloads/other");
  const onlyCopied = { kind: "copy", command: expect.stringMatching(/ && claude --resume abc$/) };
  expect(await prepare()).toMatchObject(onlyCopied);
  expect(await prepare({ tool: "pi" })).toMatchObject({ kind: "copy" });
  await addFolder(join(home, "downloads"));
  expect(await prepare()).toMatchObject(onlyCopied);
  host.env.CLAUDE_CONFIG_DIR = relative(".", root);
  expect(await prepare()).toMatchObject({ kind: "ready", env: { CLAUDE_CONFIG_DIR: root } });
  delete host.env.CLAUDE_CONFIG_DIR;
  await addFolder(join(root, "projects"));
  expect(await prepare()).toMatchObject({ kind: "ready", env: { CLAUDE_CONFIG_DIR: root } });
});

test("a tool is led to a usual folder in which it would not look by itself", async () => {
  const home = scratchDir();
  writeLog(join(home, ".config/claude/projects/p/early.jsonl"), ...log(user("Hello")));
  writeLog(join(home, ".qwen/projects/p/chats/q.jsonl"), ...qwen.logOf("q", [qwen.user("Hello")]));
  writeLog(join(home, ".pi/agent/sessions/p/omp.jsonl"), ...ohMyPiLog);
  copilot.writeSession(home, "c", [copilot.user("Hello")]);
  const { ask, host } = await openService(null, { home });
  const commandOf = async (key: string) => (await ask("prepareLaunch", { key })).command;
  expect(await commandOf("claude-code:early")).toContain(`CLAUDE_CONFIG_DIR='${home}/.config/claude' claude`);
  for (const [key, variable, root] of [
    ["copilot-cli:c", "COPILOT_HOME", ".copilot"],
    ["qwen-code:q", "QWEN_RUNTIME_DIR", ".qwen"],
  ]) {
    expect(await commandOf(key)).not.toContain(variable);
    host.env[variable] = join(home, "other");
    expect(await commandOf(key)).toContain(`${variable}='${join(home, root)}'`);
  }
  // A relative's session in its format's folder may be handed over. Only this one's project stands in the way.
  expect((await ask("prepareLaunch", { key: "pi:omp", tool: "pi" })).reason).toMatch(/project folder/);
});

test("a variable is made absolute only where its tool would read it from the working folder", async () => {
  const { prepare, host, home } = await withSession();
  Object.assign(host.env, { PI_CODING_AGENT_DIR: "~/pi", OPENCODE_DB: "other.db", XDG_DATA_HOME: "data" });
  expect((await prepare({ tool: "pi" })).env.PI_CODING_AGENT_DIR).toBe(join(home, "pi"));
  expect((await prepare({ tool: "opencode" })).command).toContain(
    `XDG_DATA_HOME='${resolve("data")}' OPENCODE_DB='other.db'`,
  );
});

test("it says that a session is open, which keeps a fork too, and that a project is gone", async () => {
  const { prepare, ask, root, project } = await withSession();
  const fork = await ask("fork", { key: "claude-code:abc", loop: 0 });
  for (const [index, sessionId] of ["abc", fork.key.split(":")[1]].entries())
    writeLog(join(root, `sessions/${index}.json`), { pid: process.pid, sessionId, status: "idle" });
  expect((await prepare()).openReason).toBe("The session is already open in Claude Code.");
  await expect(ask("undo", { key: fork.key })).rejects.toThrow("already open");
  rmSync(project, { recursive: true });
  expect(await prepare()).toMatchObject({ kind: "copy", reason: `The project folder ${project} is gone.` });
});

test("a right-to-left prompt gets no stand-ins for its marks of direction", () => {
  expect(promptText({ key: "k", prompt: "תקן את \u2066pay.ts\u2069" })).toBe("תקן את pay.ts");
});
