import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import stringWidth from "fast-string-width";
import { expect, test } from "vitest";
import { BIN, loopscope } from "../../support/cli.ts";
import * as claude from "../../support/logs/claude-code.ts";
import { goldenEvents, readJson } from "../../support/phi-events.ts";
import { findProgram } from "../../support/programs.ts";
import { GOLDEN, scratchCopy, scratchDir, scratchEnv, writeLog } from "../../support/scratch.ts";
import { CRAB_META, exchange } from "../../support/logs/crabtalk.ts";
import { piLog } from "../../support/logs/pi.ts";

const V20 = join(GOLDEN, "crabtalk/v0.0.20");

test("a filter that is given twice keeps what fits either value", () => {
  const keysWith = (...statuses: string[]) =>
    loopscope(["list", "--json", "--demo", ...statuses.flatMap((status) => ["--status", status])])
      .json()
      .map(({ key }) => key);
  const [failed, aborted] = [keysWith("failed"), keysWith("aborted")];
  expect(failed).not.toEqual(aborted);
  expect(new Set(keysWith("failed", "aborted"))).toEqual(new Set([...failed, ...aborted]));
});

test("list gives the stable fields, newest first, and --status matches any loop", () => {
  const sessions = loopscope(["list", "--dir", V20, "--json"]).json();
  expect(sessions).toHaveLength(12);
  expect(sessions.map((session) => session.updatedAt)).toEqual(
    sessions
      .map((session) => session.updatedAt)
      .sort()
      .reverse(),
  );
  expect(
    loopscope(["--json", "--dir", V20, "list", "--status", "failed", "--source", "Crab"]).json(),
  ).toMatchObject([
    {
      key: "crabtalk:crab_user_5",
      source: "crabtalk",
      id: "crab_user_5",
      path: join(V20, "crab_user_5.jsonl"),
      title: null,
      agent: "crab",
      createdBy: "user",
      uptimeSecs: 4,
      status: "completed",
      loopCount: 2,
    },
    { id: "crab_user_4", status: "failed" },
    { id: "crab_user_3", title: "Waiting for Postgres" },
  ]);
});

test("show gives loops, causes and items, by path or by key", () => {
  const path = goldenEvents("cancelled-in-tool");
  const shown = loopscope(["show", path, "--json"]).json();
  expect(shown.loops).toMatchObject([
    {
      status: "aborted",
      cause: { kind: "cancelled" },
      items: [{ kind: "prompt", text: "Run the end-to-end tests." }, { kind: "reply" }, { label: "bash" }],
    },
  ]);
  expect(loopscope(["show", shown.key.slice(0, 12), "--dir", path]).stdout).toContain(
    `${shown.loops[0].cause.message} (the file says Completed)`,
  );
});

test("context is what the agent would load", () => {
  const expected = readJson(join(V20, "crab_user_7_move-to-vitest.context.json"));
  expect(loopscope(["context", "crab_user_7", "--dir", V20, "--json"]).json()).toEqual(expected);
  expect(loopscope(["context", goldenEvents("huge-numbers"), "--json"]).stdout).toContain(
    '"id":18446744073709551615',
  );
});

test("rename, compact and undo report what they did and leave the file as it was", () => {
  const [dir, home] = [scratchCopy(V20), scratchDir()];
  const [key, path] = ["crabtalk:crab_user_5", join(dir, "crab_user_5.jsonl")];
  const before = readFileSync(path);
  const run = (...args: string[]) => loopscope([...args, "--dir", dir, "--json"], { home }).json();
  const renamed = join(dir, "crab_user_5_a-title.jsonl");
  expect(run("rename", path, "A title")).toMatchObject({
    key,
    path: renamed,
    title: "A title",
    pending: false,
  });
  expect(run("compact", key, "--summary", "Short.")).toEqual({ key, path: renamed, summary: "Short." });
  expect(run("context", key).messages).toEqual([{ message: { role: "user", content: "Short." } }]);
  expect([run("undo", key), run("undo", key)]).toMatchObject([
    { key, path: renamed },
    { key, path },
  ]);
  expect(readFileSync(path)).toEqual(before);
});

test("search and export keep to their contracts", () => {
  expect(loopscope(["search", "pg_isready", "--dir", V20, "--json"]).json()).toMatchObject([
    { key: "crabtalk:crab_user_3", id: "crab_user_3", loopId: expect.any(String), snippet: "pg_isready" },
    { snippet: "sleep 5; pg_isready" },
  ]);
  expect(loopscope(["search", "--stat", "--dir", V20, "--json"]).json()).toMatchObject([
    { id: "crab_user_1" },
  ]);
  expect(loopscope(["export", "crab_user_3", "--dir", V20, "--format", "md"])).toMatchObject({
    stdout: expect.stringContaining("pg_isready"),
    stderr: "Masked 0 secrets.\n",
  });
});

test.each([
  [["lsit"], 2, "Did you mean list?"],
  [["List"], 2, "Did you mean list?"],
  [["--limit", "5", "search", "x"], 2, "unknown option '--limit'"],
  [["list", "--stauts", "failed"], 2, "Did you mean --status?"],
  [["list", "--status", "broken"], 2, "Allowed choices are"],
  [["list", "--source", "nobody"], 2, "The sources are"],
  [["rename", "crab_user_4", " ", "--dir", V20], 2, "title"],
  [["show", "crabtalk:crab_usr_4", "--dir", V20], 1, "Did you mean crabtalk:crab_user_4?"],
  [["show", "crabtalk:crab_tg", "--dir", V20], 1, "2 sessions start with crabtalk:crab_tg"],
  [["show", join(V20, "recipes.json")], 1, "recipes.json is not a session"],
  [["show", join(GOLDEN, "crabtalk/v0.0.18-damaged/crab_user_4.jsonl")], 1, "crab_user_4.jsonl is empty"],
  [["list", "--dir", "/no/such/folder"], 1, "/no/such/folder does not exist"],
])("%j exits with %i and says why", (args, status, message) => {
  expect(loopscope(args)).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(message) });
});

test("the number of a deleted session is not taken for the start of another's", () => {
  const dir = scratchDir();
  writeLog(join(dir, "crab_user_10.jsonl"), CRAB_META);
  expect(loopscope(["show", "crabtalk:crab_user_1", "--dir", dir]).status).toBe(1);
});

test("help has examples, and the version is the package's", () => {
  expect(loopscope(["rename", "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Examples:\n  loopscope rename"),
  });
  expect(loopscope(["--version"]).stdout).toBe(
    `${readJson(join(import.meta.dirname, "../../../package.json")).version}\n`,
  );
});

test("terminal escapes and direction overrides in any field stay inert", () => {
  const dir = scratchDir();
  const evil = "evil\x1b]0;title\x07\x9b31m\u202etxt\r";
  const pi = piLog(evil);
  writeLog(
    join(dir, "a.jsonl"),
    pi.header,
    pi.prompt(0, evil),
    pi.call(1, "c", evil, { evil }),
    pi.result(2, "c", evil),
    pi.stop(3, "error", evil),
    { type: evil },
  );
  writeLog(join(dir, "crab_user_1.jsonl"), { ...CRAB_META, title: evil }, ...exchange(evil, evil));
  for (const args of [
    ["list"],
    ["show", "pi:"],
    ["show", "crabtalk:"],
    ["context", "pi:"],
    ["search", "evil"],
    ["doctor"],
    ["show", "pi:", "--json"],
  ]) {
    const { stdout, stderr } = loopscope([...args, "--dir", dir]);
    expect(stdout).toContain("evil");
    expect(stdout + stderr).not.toMatch(/[\x1b\x07\x9b\u202e\r]/);
  }
});

test("context does not give the latest in place of an earlier loop's", () => {
  const lines = ["One", "Two"].flatMap((words) => [claude.user(words), claude.answer("Done.")]);
  const path = writeLog(join(scratchDir(), "a.jsonl"), ...claude.log(...lines));
  expect(loopscope(["context", path, "--loop", "2", "--json"]).json().messages).toHaveLength(4);
  expect(loopscope(["context", path, "--loop", "1"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no context for an earlier loop"),
  });
});

test("only the running build's compiled code is kept in the data folder", () => {
  const dataDir = scratchDir();
  const cache = join(dataDir, "compile-cache");
  mkdirSync(join(cache, "older-build"), { recursive: true });
  loopscope(["list", "--demo"], { env: { LOOPSCOPE_HOME: dataDir, NODE_COMPILE_CACHE: undefined } });
  expect(readdirSync(cache)).toEqual([expect.stringMatching(/^build-/)]);
  expect(readdirSync(cache, { recursive: true }).length).toBeGreaterThan(5);
});

test("a closed pipe ends it quietly", () => {
  const path = writeLog(
    join(scratchDir(), "crab_user_1.jsonl"),
    CRAB_META,
    ...Array.from({ length: 9000 }, () => exchange("Again")).flat(),
  );
  const piped = spawnSync(
    "bash",
    ["-o", "pipefail", "-c", '"$0" "$1" show "$2" | head -n 1', process.execPath, BIN, path],
    { env: scratchEnv(), encoding: "utf8" },
  );
  expect(piped).toMatchObject({ status: 0, stdout: "Again\n", stderr: "" });
  const help = spawnSync("bash", ["-c", '"$0" "$1" push --help | true', process.execPath, BIN], {
    env: scratchEnv(),
    encoding: "utf8",
  });
  expect(help.stderr).toBe("");
});

test("a closed pipe neither cuts a change short nor fails on a message", () => {
  const home = scratchDir();
  const ids = ["a", "b", "c"];
  for (const id of ids)
    writeLog(join(home, `.pi/agent/sessions/app/${id}.jsonl`), piLog(id).header, piLog(id).prompt(0, "Go"));
  const unread = (...args: string[]) =>
    spawnSync("bash", ["-o", "pipefail", "-c", '"$@" 2>&1 | true', "-", process.execPath, BIN, ...args], {
      env: scratchEnv(home),
    }).status;
  expect([unread("star", ...ids), unread("search", "zebra")]).toEqual([0, 0]);
  expect(loopscope(["list", "--starred", "--json"], { home }).json()).toHaveLength(3);
});

test("an empty answer says whether there was any session to look at", () => {
  for (const command of [["list"], ["inbox"], ["usage"], ["search", "zebra"]]) {
    expect(loopscope(command).stderr).toContain("No sessions found");
    expect(loopscope([...command, "--demo", "--project", "nowhere"]).stderr).toBe("No session matches.\n");
  }
  expect(loopscope(["list", "--dir", "/nowhere"]).stderr).not.toContain("No sessions found");
  expect(loopscope(["doctor"]).stdout).toMatch(/missing +~.\.claude.projects/);
  expect(loopscope(["usage", "--csv", "--json"])).toMatchObject({ status: 2, stdout: "" });
});

test.skipIf(process.platform !== "linux" || !findProgram("script")).each([60, 80, 120])(
  "the list fits a terminal of %i columns, with every key whole",
  (columns) => {
    const command = `stty cols ${columns} rows 24; "${process.execPath}" "${BIN}" list --demo 2>/dev/null`;
    const env = { ...scratchEnv(), NO_COLOR: "1" };
    const shown = execFileSync("script", ["-qec", command, "/dev/null"], { env, encoding: "utf8" });
    expect(shown.split("\r\n").filter((line) => stringWidth(line) > columns)).toEqual([]);
    for (const { key } of loopscope(["list", "--demo", "--json"]).json()) expect(shown).toContain(key);
  },
);

test.skipIf(process.platform !== "linux" || !findProgram("script")).each([
  [52, "session"],
  [80, "session"],
  [80, "project,model"],
])("the usage table fits a terminal of %i columns by %s, with every name whole", (columns, by) => {
  const command = `stty cols ${columns} rows 24; "${process.execPath}" "${BIN}" usage --by ${by} --demo 2>/dev/null`;
  const env = { ...scratchEnv(), NO_COLOR: "1" };
  const shown = execFileSync("script", ["-qec", command, "/dev/null"], { env, encoding: "utf8" });
  const [table] = shown.split("\r\n\r\n");
  expect(table.split("\r\n").filter((line) => stringWidth(line) > columns)).toEqual([]);
  for (const { session, project } of loopscope(["usage", "--by", by, "--demo", "--json"]).json().rows)
    expect(table).toContain(session ?? project ?? "–");
});

test.skipIf(process.platform !== "linux" || !findProgram("script"))(
  "there is colour on a terminal, unless NO_COLOR is set",
  () => {
    const { CI: _ci, ...env } = scratchEnv();
    const onTerminal = (extra: object) =>
      execFileSync("script", ["-qec", '"$NODE" "$BIN" list --dir "$DIR"', "/dev/null"], {
        env: { ...env, TERM: "xterm", NODE: process.execPath, BIN, DIR: V20, ...extra },
        encoding: "utf8",
      });
    expect(onTerminal({})).toContain("\x1b[32m✓ completed");
    expect(onTerminal({ NO_COLOR: "1" })).not.toMatch(/\x1b\[\d+m/);
  },
);

test("a folder without permission is named, and the rest is listed", () => {
  const dir = scratchDir();
  writeLog(join(dir, "crab_user_1.jsonl"), CRAB_META);
  mkdirSync(join(dir, "locked"));
  chmodSync(join(dir, "locked"), 0);
  // Root reads everything unless it gives that power up.
  const asUser =
    process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : ["env"];
  const run = spawnSync(asUser[0]!, [...asUser.slice(1), process.execPath, BIN, "list", "--dir", dir], {
    env: scratchEnv(),
    encoding: "utf8",
  });
  chmodSync(join(dir, "locked"), 0o700);
  expect(run).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("crab_user_1"),
    stderr: `Cannot read ${dir}/locked: permission was denied.\n`,
  });
});

test("doctor reports folders, counts and faults, and none of the sessions' text", () => {
  const home = scratchDir();
  const dir = join(home, ".crabtalk/sessions");
  writeLog(
    join(dir, "crab_user_1_zqprivate.jsonl"),
    { ...CRAB_META, title: "zqprivate" },
    ...exchange("zqprivate"),
    "zqprivate",
  );
  writeLog(join(dir, "crab_user_2.jsonl"));
  writeLog(join(home, ".pi/agent/sessions/a.jsonl"), piLog("a").header, {
    type: "brand_new",
    text: "zqprivate",
  });
  const { stdout, stderr } = loopscope(["doctor"], { home });
  for (const line of [
    "found    ~/.crabtalk/sessions",
    "folders, which --json lists",
    "crabtalk     1",
    "crab_user_2.jsonl is empty",
    "crabtalk:crab_user_1: 1 fault",
    "pi: brand_new (1)",
  ]) {
    expect(stdout).toContain(line);
  }
  expect(stdout + stderr).not.toContain("zqprivate");
});

test("doctor shortens only the home folder itself", () => {
  const home = scratchDir();
  const dirs = [join(home, "a"), `${home}-old`, `${home}.old`, join(home, "backup", home)];
  const { stdout } = loopscope(["doctor", "--json", ...dirs.flatMap((dir) => ["--dir", dir])], { home });
  expect(JSON.parse(stdout).folders.map(({ path }) => path)).toEqual([
    "~/a",
    `${home}-old`,
    `${home}.old`,
    `~/backup${home}`,
  ]);
});

test("--json with no command is wrong usage, and starts nothing", () => {
  expect(loopscope(["--json"])).toMatchObject({ status: 2, stdout: "" });
});

test.each([
  [["rename", "any", " "], "The title is empty."],
  [["rename", "any", "x".repeat(1001)], "The title may have at most 1000 characters."],
  [["compact", "any", "--summary", ""], "The summary is empty."],
  [["tag", "any", "--add", " "], "A tag cannot be empty."],
  [["tag", "any", "--remove", "x".repeat(101)], "A tag may have at most 100 characters."],
  [["tag", "any", "--add", "a\nb"], "A tag cannot hold a line break or another control character."],
])("an unusable title, summary or tag is refused in plain words (%#)", (args, message) => {
  const path = join(scratchCopy(V20), "crab_user_1.jsonl");
  const before = readFileSync(path, "utf8");
  expect(loopscope(args.with(1, path))).toMatchObject({ status: 2, stderr: `loopscope: ${message}\n` });
  expect(readFileSync(path, "utf8")).toBe(before);
});

test("a file that a rename gave another name answers to the old one", () => {
  const home = scratchDir();
  const path = join(scratchCopy(V20), "crab_user_1.jsonl");
  const before = readFileSync(path, "utf8");
  expect(loopscope(["rename", path, "New", "--json"], { home }).json().path).not.toBe(path);
  expect(loopscope(["undo", path, "--json"], { home }).json().path).toBe(path);
  expect(readFileSync(path, "utf8")).toBe(before);
});

test.each([
  ["its calls' cost", { costUSD: 5 }, "$5.00"],
  ["else the last total that the log states", {}, "$0.75"],
])("show names a speaker who is not the person, and gives %s", (_, priced, cost) => {
  const lines = claude.log(
    claude.user("<task-notification><summary>Count finished</summary></task-notification>"),
    claude.answer("Noted.", priced),
    { type: "cost-state", totalCostUSD: 0.25 },
    { type: "cost-state", totalCostUSD: 0.75 },
  );
  const { stdout } = loopscope(["show", writeLog(join(scratchDir(), "session.jsonl"), ...lines)]);
  expect(stdout).toContain("From    Background task: Count finished");
  expect(stdout).toContain(`· ${cost}\n`);
});

test("list keeps its columns in line for wide characters, and --project narrows it", () => {
  const dir = scratchDir();
  const titles = ["Plain", "修复日期测试", "很长的标题".repeat(20), "👩‍👩‍👧 family ".repeat(9)];
  for (const [index, title] of titles.entries()) {
    const pi = piLog(`s${index}`);
    writeLog(
      join(dir, `${index}.jsonl`),
      { ...pi.header, cwd: `/code/app${index % 2}` },
      pi.prompt(0, title),
    );
  }
  const rows = loopscope(["list", "--dir", dir])
    .stdout.split("\n")
    .filter((line) => line.includes("pi:"));
  expect(rows.map((row) => stringWidth(row))).toEqual(titles.map(() => stringWidth(rows[0]!)));
  const inProject = loopscope(["list", "--dir", dir, "--project", "APP1", "--json"]).json();
  expect(inProject.map(({ id }) => id).sort()).toEqual(["s1", "s3"]);
});

test("show prints every loop of a session that takes several batches", () => {
  const pi = piLog("big");
  const prompts = Array.from({ length: 7 }, (_, index) => pi.prompt(index, `${index}`.repeat(3_000_000)));
  const path = writeLog(join(scratchDir(), "big.jsonl"), pi.header, ...prompts);
  const { loops } = loopscope(["show", path, "--json"]).json();
  expect(loops.map(({ items: [{ text }] }) => `${text[0]}:${text.length}`)).toEqual(
    prompts.map((_, index) => `${index}:3000000`),
  );
});

test("show leaves out the input of a log that counts only output", () => {
  const lines = claude.log(
    claude.user("Go"),
    claude.assistant(claude.text("Done."), { usage: { output_tokens: 7 } }),
  );
  const { stdout } = loopscope(["show", writeLog(join(scratchDir(), "session.jsonl"), ...lines)]);
  expect(stdout).toContain("model-a: 7 out\n");
});
