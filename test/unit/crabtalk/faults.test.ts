import { execFile } from "node:child_process";
import {
  appendFileSync,
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { Session } from "../../../electron/sources/crabtalk/library.ts";
import { GOLDEN, scratchCopy, scratchDir } from "../../support/scratch.ts";

// Where crabtalk's own Session loses or misreports data, and ours must not.

const LIBRARY = new URL("../../../electron/sources/crabtalk/library.ts", import.meta.url);
const golden = (name: string) => join(GOLDEN, "crabtalk", name);
const said = (content: string) => ({ role: "user", content });
const textsOf = (path: string) =>
  Array.from(
    JSON.stringify(Session.loadContext(path).messages).matchAll(/"content":"(.*?)"/g),
    (match) => match[1],
  );

function started(agent = "crab", sender = "user", dir = scratchDir()) {
  const session = new Session(1, agent, sender);
  session.initFile(dir);
  return { session, dir, path: session.filePath! };
}

function resumed(name: string) {
  const session = new Session(1, "crab", "user");
  session.filePath = scratchCopy(golden(name));
  return { session, path: session.filePath };
}

test("rewriting the meta line keeps the time of creation", () => {
  const { session, path } = resumed("v0.0.18/crab_user_2.jsonl");
  const { meta } = Session.loadContext(path);
  session.uptimeSecs = 9;
  session.rewriteMeta();
  expect(Session.loadContext(path).meta).toEqual({ ...meta, uptime_secs: 9 });
});

test("another program's title and keys are kept, until we set a title ourselves", () => {
  const { session, path } = started();
  writeFileSync(path, readFileSync(path, "utf8").replace('"title":""', '"title":"Theirs","pinned":true'));
  session.uptimeSecs = 4;
  session.rewriteMeta();
  expect(Session.loadContext(path).meta).toMatchObject({ title: "Theirs", pinned: true, uptime_secs: 4 });
  session.title = "Ours";
  session.rewriteMeta();
  expect(Session.loadContext(path).meta).toMatchObject({ title: "Ours", pinned: true });
});

test.runIf(process.platform !== "win32")("a rewrite never empties the file that a reader has open", () => {
  const { session, path } = started();
  const before = readFileSync(path, "utf8");
  const reader = openSync(path, "r");
  session.uptimeSecs = 1;
  session.rewriteMeta();
  expect(readFileSync(reader, "utf8")).toBe(before);
  closeSync(reader);
});

test("writes follow a file that another program retitled, and fail aloud once it is gone", () => {
  const { session, dir, path } = started();
  const renamed = join(dir, "crab_user_1_theirs.jsonl");
  renameSync(path, renamed);
  session.appendMessages([said("Still here")]);
  expect([session.filePath, textsOf(renamed)]).toEqual([renamed, ["Still here"]]);
  rmSync(renamed);
  expect(() => session.appendCompact("Lost?")).toThrow("does not exist");
  expect(readdirSync(dir)).toEqual([]);
});

test("an append after a torn line starts a line of its own", () => {
  const { session, path } = resumed("v0.0.18-damaged/crab_user_1.jsonl");
  session.appendMessages([said("And Postgres?")]);
  expect(textsOf(path)).toEqual(["Which port is Redis on?", "And Postgres?"]);
});

test("a torn character costs only its line", () => {
  expect(textsOf(golden("v0.0.18-damaged/crab_user_3.jsonl"))).toEqual(["Say thanks in Japanese."]);
});

test("a torn meta line is reported, not written over", () => {
  const { session, path } = resumed("v0.0.18-damaged/crab_user_5.jsonl");
  expect(() => session.setTitle("New")).toThrow("meta line");
  expect(readFileSync(path)).toEqual(readFileSync(golden("v0.0.18-damaged/crab_user_5.jsonl")));
});

test("a call without arguments is read, and written so that crabtalk can read it", () => {
  const { messages } = Session.loadContext(golden("v0.0.18-damaged/crab_user_7.jsonl"));
  expect(messages.map((message) => message.role)).toEqual(["user", "assistant", "tool", "assistant"]);
  const { session, path } = started();
  session.appendMessages(messages);
  expect(readFileSync(path, "utf8")).toContain('{"name":"list_agents","arguments":""}');
});

test("a file that two versions wrote loads whole, and goes on in the later shape", () => {
  const { session, path } = resumed("v0.0.20/crab_tg-12345_2.jsonl");
  session.appendMessages([said("Thanks")]);
  expect(textsOf(path)).toEqual(["Is the disk full?", "No, 61% used.", "And now?", "63% used.", "Thanks"]);
  expect(readFileSync(path, "utf8")).toMatch(/\{"message":\{"role":"user","content":"Thanks"\}\}\n$/);
});

test("a second title replaces the slug, and never another file", () => {
  const { session, dir } = started();
  session.setTitle("First");
  session.setTitle("Second");
  expect(readdirSync(dir)).toEqual(["crab_user_1_second.jsonl"]);
  writeFileSync(join(dir, "crab_user_1_third.jsonl"), "theirs");
  session.setTitle("Third");
  expect(readFileSync(join(dir, "crab_user_1_third.jsonl"), "utf8")).toBe("theirs");
  expect(Session.loadContext(session.filePath!).meta.title).toBe("Third");
});

test("an agent or sender with a similar name does not disturb numbers or resuming", () => {
  const { dir, path } = started();
  started("crab_user", "12345", dir);
  started("crab", "USER", dir);
  expect(Session.findLatest(dir, "crab", "user")).toBe(path);
  expect(basename(started("crab", "user", dir).path)).toBe("crab_user_3.jsonl");
});

test("writers that start at once never share a file", async () => {
  const dir = scratchDir();
  const script = `import { Session } from "${LIBRARY.href}";
    for (let i = 0; i < 200; i++) new Session(i, "crab", "user").initFile(process.argv[1]);`;
  await Promise.all(
    [1, 2, 3].map(() => promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, dir])),
  );
  expect(readdirSync(dir)).toHaveLength(600);
});

test("an agent's name cannot lead out of the folder", () => {
  const dir = join(scratchDir(), "sessions");
  expect(() => started("../crab", "user", dir)).toThrow("file name");
  expect(existsSync(dir)).toBe(false);
});

test("a leftover temporary file is not loaded as a step", () => {
  const folder = scratchCopy(golden("v0.0.22/sessions/crab_user_1"));
  const context = Session.loadContext(folder);
  appendFileSync(join(folder, "step-000008.tmp.12.34"), JSON.stringify({ message: said("Ghost") }));
  expect(Session.loadContext(folder)).toEqual(context);
});
