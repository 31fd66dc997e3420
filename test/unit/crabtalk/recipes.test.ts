import { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { Session, slugOf } from "../../../electron/sources/crabtalk/library.ts";
import { loadContext } from "../../../electron/sources/crabtalk/reading/context.ts";
import { GOLDEN, scratchDir } from "../../support/scratch.ts";

const golden = (...names: string[]) => join(GOLDEN, "crabtalk", ...names);
const json = (...names: string[]) => JSON.parse(readFileSync(golden(...names), "utf8"));
const timeless = (path: string) =>
  readFileSync(path, "latin1").replace(/"(created_at|archived_at)":"[^"]*"?/g, "$1");

/** Runs a folder's recipes in order, and returns each one's file. */
function replay(version: string) {
  const dir = scratchDir();
  const made = new Map<string, string>();
  for (const { file, agent, created_by, ops } of json(version, "recipes.json")) {
    const session = new Session(1, agent, created_by);
    // The daemon writes events, and the entry that gives a file its shape: both come from the original's file.
    const lines = readFileSync(golden(version, file), "utf8").split(/(?<=\n)/);
    const events = lines.filter((line) => line.startsWith('{"event"'));
    let firstEntry = lines.find((line) => line.startsWith('{"message"'));
    for (const { op, arg } of ops) {
      const path = session.filePath!;
      if (op === "init_file") session.initFile(dir);
      else if (op === "set_title") session.setTitle(arg);
      else if (op === "set_uptime_secs") session.uptimeSecs = arg;
      else if (op === "rewrite_meta") session.rewriteMeta();
      else if (op === "append_compact") session.appendCompact(arg);
      else if (op === "append_events") appendFileSync(path, events.splice(0, arg.length).join(""));
      else if (op === "outside_append") appendFileSync(path, arg);
      else if (op === "outside_cut_bytes") writeFileSync(path, readFileSync(path).subarray(0, -arg));
      else if (op === "outside_replace")
        writeFileSync(path, readFileSync(path, "utf8").replaceAll(arg[0], arg[1]));
      else if (op === "outside_rename") renameSync(path, join(dir, arg));
      else {
        expect(op).toBe("append_messages");
        if (firstEntry) appendFileSync(path, firstEntry);
        session.appendMessages(
          arg.toSpliced(
            arg.findIndex((message) => !message.auto_injected),
            firstEntry ? 1 : 0,
          ),
        );
        firstEntry = undefined;
      }
    }
    made.set(file, session.filePath!);
  }
  return made;
}

test.each([
  ["v0.0.18", []],
  ["v0.0.20", []],
  // Each of these is a fault of the original's, with a test of its own in faults.test.ts.
  [
    "v0.0.18-damaged",
    ["crab_user_2.jsonl", "crab_user_7.jsonl", "crab_user_8_renamed.jsonl", "crab_user_9.jsonl"],
  ],
])("the recipes of %s give the original's bytes, but for %j", (version, expected) => {
  const made = [...replay(version)];
  const differing = made.filter(([file, path]) => timeless(path) !== timeless(golden(version, file)));
  expect(differing.map(([file]) => file)).toEqual(expected);
  expect(made.map(([, path]) => basename(path))).toEqual(
    made.map(([file]) => file.replace("_docker-question", "")),
  );
});

const LOST_BY_THE_ORIGINAL = /damaged.crab_user_[37]|20.crab_tg-12345_2/;
const contexts = readdirSync(golden(), { recursive: true, encoding: "utf8" }).filter(
  (name) => name.endsWith(".context.json") && !LOST_BY_THE_ORIGINAL.test(name),
);

function sessionOf(contextName: string, context: object) {
  const stem = contextName.replace(".context.json", "");
  return golden("archive" in context ? stem.replace("crab_", "sessions/crab_") : `${stem}.jsonl`);
}

test.each(contexts)("loadContext agrees with %s", (name) => {
  const { error, archives: _archives, ...expected } = json(name);
  const path = sessionOf(name, expected);
  if (error) expect(() => Session.loadContext(path)).toThrow(basename(path));
  else expect(Session.loadContext(path)).toStrictEqual(expected);
});

test.each(contexts.filter((name) => !json(name).error))("the source's context is all of %s", async (name) => {
  const expected = json(name);
  expect(await loadContext(sessionOf(name, expected))).toStrictEqual(expected);
});

test.each(json("slugs.json"))("the slug and file name for title %#", ({ title, slug, file }) => {
  const dir = scratchDir();
  const session = new Session(1, "crab", "user");
  session.initFile(dir);
  session.setTitle(title);
  expect([slugOf(title), readdirSync(dir), Session.loadContext(session.filePath!).meta.title]).toEqual([
    slug,
    [file],
    title,
  ]);
});

test.each(json("sequence.json"))("the next and the latest file among $existing", (row) => {
  const dir = scratchDir();
  for (const name of row.existing) writeFileSync(join(dir, name), "");
  // The original finds nothing at all once one name has no number.
  const latest = row.existing.includes("crab_user_user_4.jsonl") ? "crab_user_1.jsonl" : row.latest;
  expect(Session.findLatest(dir, row.agent, row.created_by)).toBe(latest && join(dir, latest));
  const session = new Session(1, row.agent, row.created_by);
  session.initFile(dir);
  expect(session.filePath).toBe(join(dir, row.new_file));
});
