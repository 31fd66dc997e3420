import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { contentsOf, editingPlace, type Sample, SAMPLES } from "../../support/editing.ts";
import * as claude from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { scratchLog } from "../../support/logs/write-log.ts";
import { eventsFile, loopEvents } from "../../support/phi-events.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

afterEach(() => vi.useRealTimers());

const keptIn = ({ host }) => Object.values(contentsOf(join(host.dataDir, "kept")));

test.each(Object.keys(SAMPLES) as Sample[])(
  "a starred %s session shows once, and outlives its file",
  async (sample) => {
    const place = editingPlace(sample);
    await using first = await place.launch();
    await first.star();
    const { path } = await first.rename("Keep");
    await first.catalog.rescan();
    expect(first.catalog.summaries()).toMatchObject([{ starred: true, keptCopy: undefined }]);
    const context = await first.context();
    rmSync(path, { recursive: true });

    await using app = await place.launch();
    expect(app.catalog.summaries()).toMatchObject([
      { key: first.key, title: "Keep", starred: true, keptCopy: true },
    ]);
    expect(await app.context()).toBe(context);
    await expect(app.compact()).rejects.toThrow("original is gone");
    expect(await app.rename("Still mine")).toMatchObject({ pending: false });
    expect(app.summary().title).toBe("Still mine");
  },
);

test("a star keeps sub-agents and side files, also those that come later", async () => {
  const place = editingPlace("claude-code");
  await using first = await place.launch();
  await first.star();
  const inAgent = { isSidechain: true, agentId: "a1" };
  scratchLog(claude.log(claude.user("Look around", inAgent)), "session/subagents/agent-a1.jsonl", place.dir);
  scratchLog([{ agentType: "Explore" }], "session/subagents/agent-a1.meta.json", place.dir);
  await first.catalog.rescan();
  await first.finishEdits();
  rmSync(place.dir, { recursive: true });

  await using app = await place.launch();
  expect(app.catalog.summaries().filter((session) => session.parentKey)).toMatchObject([
    { parentKey: first.key, agent: "Explore", keptCopy: true },
  ]);
});

test.each([
  { where: "in a file of its own", name: "session/subagents/agent-a1.jsonl" },
  { where: "in its parent's file", name: "session.jsonl" },
])("a sub-agent $where that two stars keep is listed once", async ({ name }) => {
  const place = editingPlace("claude-code");
  const asked = claude.user("Look around", { isSidechain: true, agentId: "a1" });
  mkdirSync(join(place.dir, "session/subagents"), { recursive: true });
  appendFileSync(join(place.dir, name), jsonLines(...claude.log(asked)));
  await using first = await place.launch();
  const keys = first.catalog.summaries().map(({ key }) => key);
  expect(keys).toHaveLength(2);
  for (const key of keys.toSorted().toReversed()) await first.call("star", { key, starred: true });
  rmSync(place.dir, { recursive: true });

  await using app = await place.launch();
  const listed = app.catalog.summaries().map(({ key, starred }) => [key, starred]);
  expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(keys.map((key) => [key, true])));
});

test("a sub-agent's own copy is listed too if its parent's was taken of another version", async () => {
  const place = editingPlace("claude-code");
  const write = (prompt: string) =>
    scratchLog(
      claude.log(claude.user(prompt, { isSidechain: true, agentId: "a1" })),
      "session/subagents/agent-a1.jsonl",
      place.dir,
    );
  write("Look around the cellar");
  await using first = await place.launch();
  const [agent, main] = [true, false].map((isAgent) =>
    first.catalog.summaries().find(({ parentKey }) => Boolean(parentKey) === isAgent),
  );
  await first.call("star", { key: agent!.key, starred: true });
  write("Look around");
  await first.catalog.rescan();
  await first.call("star", { key: main!.key, starred: true });
  rmSync(place.dir, { recursive: true });

  await using app = await place.launch();
  const agents = app.catalog.summaries().filter(({ parentKey }) => parentKey);
  expect(new Set(agents.map(({ firstPrompt }) => firstPrompt))).toEqual(
    new Set(["Look around", "Look around the cellar"]),
  );
});

test("the copy follows growth and an undo, but not a truncation", async () => {
  const place = editingPlace();
  await using app = await place.launch();
  await app.star();
  await app.compact();
  await app.undo();
  expect(keptIn(place)).toEqual([place.original[place.name]]);
  appendFileSync(place.path, jsonLines({ role: "user", content: "More" }));
  await app.finishEdits();
  const grown = readFileSync(place.path, "utf8");
  expect(keptIn(place)).toEqual([grown]);
  truncateSync(place.path, grown.indexOf("\n") + 1);
  await app.catalog.rescan();
  await app.finishEdits();
  expect(keptIn(place)).toEqual([grown]);
});

test("taking a star off removes the copy at once, but the only copy after a day", async () => {
  const place = editingPlace();
  await using app = await place.launch();
  await app.star();
  await app.star(false);
  expect(keptIn(place)).toEqual([]);

  await app.star();
  rmSync(place.path);
  await app.catalog.rescan();
  await app.star(false);
  await app.finishEdits();
  expect((await app.state()).notices).toContainEqual(expect.stringContaining("only copy"));
  vi.setSystemTime(Date.now() + 25 * 3600_000);
  await app.finishEdits();
  expect([keptIn(place), app.catalog.summaries()]).toEqual([[], []]);
});

test("a copy outlasts its star while it is the only one of a starred sub-agent", async () => {
  const place = editingPlace("claude-code");
  const asked = claude.user("Look around", { isSidechain: true, agentId: "a1" });
  scratchLog(claude.log(asked), "session/subagents/agent-a1.jsonl", place.dir);
  await using first = await place.launch();
  const [parent, subAgent] = [first.catalog.at(place.path)[0].key, "claude-code:agent-a1"];
  await first.call("star", { key: parent, starred: true });
  rmSync(place.dir, { recursive: true });

  await using app = await place.launch();
  await app.call("star", { key: subAgent, starred: true });
  await app.call("star", { key: parent, starred: false });
  vi.setSystemTime(Date.now() + 25 * 3600_000);
  await app.finishEdits();
  expect(app.catalog.get(subAgent)?.summary).toMatchObject({ starred: true, keptCopy: true });
  await app.call("star", { key: subAgent, starred: false });
  await app.finishEdits();
  expect(keptIn(place)).toEqual([]);
});

test("of Codex's list of all names, a copy keeps only its own", async () => {
  const home = scratchDir();
  const key = `codex:${codex.THREAD}`;
  scratchLog(codex.log(codex.meta(), codex.prompt("Hi")), codex.rolloutName(), join(home, ".codex"));
  const name = (id, text) =>
    appendFileSync(join(home, ".codex/session_index.jsonl"), jsonLines({ id, thread_name: text }));
  name("another", "Private");
  name(codex.THREAD, "First");
  const app = await openService(null, { home });
  await app.ask("star", { key, starred: true });
  name(codex.THREAD, "Second");
  await app.finishEdits();
  rmSync(join(home, ".codex"), { recursive: true });

  const { catalog } = await openService(null, { home });
  expect(catalog.get(key)?.summary).toMatchObject({ title: "Second", keptCopy: true });
  expect(keptIn(app).join()).not.toContain("Private");
});

test("marks follow a file that moves", async () => {
  const place = editingPlace("phi-core");
  await using first = await place.launch();
  await first.rename("Mine");
  await first.star();
  mkdirSync(join(place.dir, "archive"));
  renameSync(place.path, join(place.dir, "archive", place.name));
  await using app = await place.launch();
  expect(app.catalog.summaries()).toMatchObject([{ title: "Mine", starred: true, keptCopy: undefined }]);
});

test.each(["crabtalk", "phi-core"] as const)(
  "marks of %s pass to a copy with the same id only once the original is gone",
  async (sample) => {
    const place = editingPlace(sample);
    await using first = await place.launch();
    const { path } = await first.rename("Mine");
    const copies = [join(place.dir, "copy", place.name), path.replace(/\.json/, "_again.json")];
    for (const copy of copies) cpSync(path, copy);
    const marked = async () => {
      await using app = await place.launch();
      return app.catalog.summaries().flatMap((session) => (session.undoable ? session.path : []));
    };
    expect(await marked()).toEqual([path]);
    rmSync(path);
    expect(await marked()).toEqual([expect.toBeOneOf(copies)]);
  },
);

test("a new session that takes a deleted one's number gets none of its marks and spares its copy", async () => {
  const place = editingPlace();
  await using first = await place.launch();
  await first.star();
  const [meta] = place.original[place.name].replace(/"created_at":"\d{4}/, '"created_at":"2025').split("\n");
  writeFileSync(
    place.path,
    `${meta}\n${jsonLines({ role: "user", content: "Something else. ".repeat(50) })}`,
  );
  await using app = await place.launch();
  const shown = app.catalog
    .summaries()
    .map(({ firstPrompt, starred }) => `${firstPrompt!.slice(0, 9)} ${starred}`);
  expect(shown.sort()).toEqual(["Something undefined", "Why is th true"]);
  expect(keptIn(place)).toEqual([place.original[place.name]]);
});

test("so does one that opens with the same words", async () => {
  const place = editingPlace();
  await using first = await place.launch();
  await first.star();
  rmSync((await first.rename("Titled")).path);
  const again = place.original[place.name]
    .replace(/"created_at":"\d{4}/, '"created_at":"2025')
    .replace("Shrink the image", "");
  writeFileSync(join(place.dir, "crab_user_7.jsonl"), again);
  await using app = await place.launch();
  expect(app.catalog.summaries().map(({ title, starred, keptCopy }) => [title, starred, keptCopy])).toEqual([
    ["Titled", true, true],
    [null, undefined, undefined],
  ]);
});

const talk = (word: string, loops: number) =>
  jsonLines(
    ...claude.log(
      ...[...Array(loops).keys()].flatMap((n) => [claude.user(`Step ${n}`), claude.answer(`${word} ${n}`)]),
    ),
  );
const PRECIOUS = talk("precious", 400);
const DAMAGE = {
  emptied: "",
  cut: PRECIOUS.slice(0, PRECIOUS.indexOf("\n", 2000) + 1),
  "half filled with NULs": PRECIOUS.slice(0, PRECIOUS.length / 2).padEnd(PRECIOUS.length, "\0"),
  "filled with NULs": "\0".repeat(PRECIOUS.length),
  "regrown with other text": talk("something else", 500),
  "changed in the middle, and grown": talk("precious", 401).replace("precious 200", "REDACTED 200"),
};

test.each(Object.entries(DAMAGE))(
  "the copy of a log that is %s is listed, and outlasts a click",
  async (_how, text) => {
    const place = editingPlace("claude-code");
    writeFileSync(place.path, PRECIOUS);
    await using first = await place.launch();
    await first.star();
    writeFileSync(place.path, text);

    await using app = await place.launch();
    expect(app.catalog.summaries().filter(({ keptCopy }) => keptCopy)).toMatchObject([
      { loopCount: 400, starred: true },
    ]);
    await app.handlers.star({ key: first.key, starred: false });
    await app.finishEdits();
    expect(keptIn(place)).toEqual([PRECIOUS]);
    expect(JSON.stringify(await app.handlers.editState({ key: first.key }))).toContain("deleted after a day");

    await app.handlers.star({ key: first.key, starred: true });
    writeFileSync(place.path, talk("precious", 402));
    await app.catalog.rescan();
    await app.finishEdits();
    expect(app.catalog.summaries()).toMatchObject([{ key: first.key, starred: true, loopCount: 402 }]);
    expect(keptIn(place)).toEqual([talk("precious", 402)]);
  },
);

test.each([
  ["claude-code", "login"],
  ["crabtalk", "node_modules"],
  ["crabtalk", "Docker"],
  ["pi", "Planned"],
] as const)(
  "when a %s log loses the word %s, its copy is said to differ and can be replaced",
  async (sample, word) => {
    const place = editingPlace(sample);
    await using first = await place.launch();
    await first.star();
    writeFileSync(place.path, place.original[place.name].replaceAll(word, "X"));
    await using app = await place.launch();
    const copy = app.catalog.summaries().find(({ keptCopy }) => keptCopy)!;
    const { key } = first;
    expect((await app.handlers.editState({ key })).notices).toEqual([
      { text: expect.stringContaining("differs"), offer: { kind: "replace-copy", otherKey: copy.key } },
    ]);
    await app.handlers.replaceCopy({ key });
    expect(keptIn(place)).toEqual([place.files()[place.name]]);
    expect(app.catalog.summaries()).toMatchObject([{ key, starred: true }]);
    expect((await app.handlers.editState({ key })).notices).toEqual([]);
  },
);

test("a copy follows an original that is written anew, or compressed, without loss", async () => {
  const place = editingPlace("claude-code");
  await using first = await place.launch();
  await first.star();
  const rewritten = place.original[place.name].replaceAll('"cwd":"/code/app"', '"cwd":"/a"');
  writeFileSync(place.path, rewritten);
  await first.finishEdits();
  expect(keptIn(place)).toEqual([rewritten]);

  writeFileSync(`${place.path}.zst`, zstdCompressSync(rewritten));
  rmSync(place.path);
  await using app = await place.launch();
  expect([app.catalog.summaries().length, keptIn(place)]).toEqual([1, Object.values(place.files())]);
  rmSync(`${place.path}.zst`);
  await app.catalog.rescan();
  expect(app.catalog.summaries()).toMatchObject([{ keptCopy: true, loopCount: 1 }]);
});

test("a star keeps outputs that have files of their own, also after a move, and one click does not delete them", async () => {
  const place = editingPlace("claude-code");
  await using first = await place.launch();
  await first.star();
  const moved = `${place.dir}-moved`;
  renameSync(place.dir, moved);
  scratchLog(["whole output"], "session/tool-results/pages/1.txt", moved);
  await using app = await place.launch([moved]);
  expect(
    Object.keys(contentsOf(join(place.host.dataDir, "kept"))).map((path) =>
      path.split(/sessions[\\/]/).at(-1),
    ),
  ).toEqual(["session.jsonl", join("session/tool-results/pages/1.txt")]);
  rmSync(join(moved, "session"), { recursive: true });
  await app.star(false);
  expect(keptIn(place)).toHaveLength(2);
});

test("a copy that another process found to differ is listed here too", async () => {
  const place = editingPlace("claude-code");
  await using app = await place.launch();
  await app.star();
  await app.finishEdits();
  writeFileSync(place.path, place.original[place.name].replace("Fixed", "X"));
  await using _other = await place.launch();
  await app.finishEdits();
  expect(app.catalog.summaries().filter(({ keptCopy }) => keptCopy)).toHaveLength(1);
});

test("a change in the middle of a long, growing log is found after its next pause", async () => {
  const place = editingPlace("claude-code");
  const long = (loops: number) => talk("long ".repeat(20_000), loops);
  writeFileSync(place.path, long(100));
  await using app = await place.launch();
  await app.star();
  writeFileSync(place.path, long(101).replace("Step 50", "Step XX"));
  await app.finishEdits();
  expect(keptIn(place)[0] === long(101)).toBe(true);
  vi.setSystemTime(Date.now() + 60_000);
  appendFileSync(place.path, jsonLines({ type: "tag", tag: "later" }));
  await app.finishEdits();
  expect(app.summary().copyDiffers).toBe(true);
});

const TAILS = {
  "a command's output": ["claude-code", jsonLines(claude.user("<bash-stdout>precious</bash-stdout>"))],
  "a compaction": ["crabtalk", jsonLines({ compact: "precious" })],
  "a torn line": ["claude-code", '{"type":"user","message":"precious\n'],
} as const;

test.for(Object.entries(TAILS))(
  "the copy outlasts a log that lost %s and was written to",
  async ([, [sample, tail]]) => {
    const place = editingPlace(sample);
    const before = place.original[place.name];
    writeFileSync(place.path, before + tail);
    await using app = await place.launch();
    await app.star();
    writeFileSync(place.path, `${before}${"\n".repeat(500)}`);
    await app.catalog.rescan();
    await app.finishEdits();
    expect([app.summary().copyDiffers, keptIn(place)]).toEqual([true, [before + tail]]);
    await app.rename("Ours");
    await app.finishEdits();
    expect([app.summary().copyDiffers, keptIn(place)]).toEqual([true, [before + tail]]);
  },
);

test.for(["claude-code", "pi", "phi-core"] as const)(
  "a %s copy follows our compactions and their undoing",
  async (sample) => {
    const place = editingPlace(sample);
    await using app = await place.launch();
    await app.star();
    for (const edit of [() => app.compact("One."), () => app.compact("Two."), app.undo, app.undo]) {
      await edit();
      expect(keptIn(place)).toEqual([place.files()[place.name]]);
    }
  },
);

test("marks stay with a file that is put back after a move", async () => {
  const place = editingPlace("claude-code");
  await using first = await place.launch();
  await first.star();
  await first.rename("Mine");
  const backup = join(place.dir, "backup", place.name);
  mkdirSync(dirname(backup));
  renameSync(place.path, backup);
  cpSync(backup, place.path);
  await using app = await place.launch();
  const marked = app.catalog.summaries().filter(({ starred, undoable }) => starred || undoable);
  expect(marked).toMatchObject([{ path: place.path, starred: true, undoable: "rename" }]);
});

test("a session keeps its star when its first prompt is redacted", async () => {
  const place = editingPlace();
  await using first = await place.launch();
  await first.star();
  rmSync(place.path);
  writeFileSync(place.path, place.original[place.name].replace("Why is", "X"));
  await using app = await place.launch();
  expect(app.catalog.get(first.key)!.summary).toMatchObject({
    path: place.path,
    starred: true,
    copyDiffers: true,
  });
});

test("a deleted output is a difference, unless its log went with it", async () => {
  const place = editingPlace("claude-code");
  const [secret] = ["secret", "other"].map((name) =>
    scratchLog([name], `session/tool-results/${name}.txt`, place.dir),
  );
  await using app = await place.launch();
  await app.star();
  rmSync(secret);
  await app.finishEdits();
  expect((await app.state()).notices).toMatchObject([{ offer: { kind: "replace-copy" } }]);
  await app.handlers.replaceCopy({ key: app.key });
  expect(keptIn(place)).toEqual(Object.values(place.files()));
  rmSync(place.dir, { recursive: true });
  await app.finishEdits();
  await app.catalog.rescan();
  expect(app.summary()).toMatchObject({ keptCopy: true });
  expect(app.summary().copyDiffers).toBeUndefined();
});

test("the copy of one session in a file of many lists only that one", async () => {
  const place = editingPlace();
  const path = eventsFile(["a", "b"].flatMap((id) => loopEvents(id, 1)));
  await using app = await place.launch([dirname(path)]);
  await app.handlers.star({ key: "phi-core:b", starred: true });
  rmSync(path);
  await app.catalog.rescan();
  expect(app.catalog.summaries()).toMatchObject([{ key: "phi-core:b", keptCopy: true }]);
});

function codexPlace() {
  const place = editingPlace();
  rmSync(place.path);
  const first = codex.log(codex.meta(), codex.turn("a", "hi", "hello"));
  const base = scratchLog(
    [...first, ...codex.log(codex.turn("b", "oops", "no"))],
    codex.rolloutName(),
    place.dir,
  );
  const history_base = { thread_id: codex.THREAD, end_byte_offset: jsonLines(...first).length };
  const goOn = (id: string, suffix = "") =>
    scratchLog(
      codex.log(codex.meta({ id, history_base }), codex.turn("c", "again", "ok")),
      codex.rolloutName(suffix, id).replace("01/05", "01/06"),
      place.dir,
    );
  const revert = () => goOn(codex.THREAD, "_019b0001-0000-7000-8000-000000000001");
  return { ...place, base, goOn, revert };
}

test("marks follow a Codex thread through a revert, and the copy keeps both files", async () => {
  const place = codexPlace();
  await using app = await place.launch();
  await app.star();
  await app.rename("Mine");
  const path = place.revert();
  await app.catalog.rescan();
  await app.finishEdits();
  expect(app.catalog.summaries().filter(({ starred }) => starred)).toMatchObject([
    { key: app.key, path, title: "Mine", undoable: "rename" },
  ]);
  const context = await app.context();
  rmSync(place.dir, { recursive: true });
  await using later = await place.launch();
  expect(
    later.catalog
      .summaries()
      .map(({ loopCount }) => loopCount)
      .sort((a, b) => a - b),
  ).toEqual([1, 2]);
  await app.catalog.rescan();
  expect(await app.context()).toBe(context);
});

test("a mark on the file that a revert had already left stays there", async () => {
  const place = codexPlace();
  await using app = await place.launch();
  await app.rename("Thread");
  const path = place.revert();
  await app.catalog.rescan();
  await app.handlers.rename({ key: app.catalog.at(place.base)[0].key, title: "Left" });
  expect([path, place.base].map((one) => app.catalog.at(one)[0].summary.title)).toEqual(["Thread", "Left"]);
});

test("a star on a Codex fork keeps the history that it inherits, and one click does not delete that", async () => {
  const place = codexPlace();
  const id = "019b0000-0000-7000-8000-000000000009";
  const key = `codex:${id}`;
  const path = place.goOn(id);
  await using app = await place.launch();
  await app.handlers.star({ key, starred: true });
  rmSync(place.base);
  await app.catalog.rescan();
  await app.handlers.star({ key, starred: false });
  rmSync(path);
  await app.catalog.rescan();
  const { source, place: copy } = await app.catalog.open(key);
  expect((await source.context(copy)).messages).toHaveLength(4);
});

test("a copy whose star is off stays while its log is cut, and goes once the log is whole again", async () => {
  const place = editingPlace("claude-code");
  await using app = await place.launch();
  await app.star();
  const whole = readFileSync(place.path, "utf8");
  const stateWith = async (text: string) => {
    writeFileSync(place.path, text);
    await app.catalog.rescan();
    await app.finishEdits();
    return JSON.stringify(await app.handlers.editState({ key: app.key }));
  };
  const firstLine = whole.slice(0, whole.indexOf("\n") + 1);
  await stateWith(firstLine);
  await app.handlers.star({ key: app.key, starred: false });
  expect(await stateWith(`${firstLine}\n`)).toContain("nowhere else");
  expect(keptIn(place)).toEqual([whole]);
  expect(await stateWith(whole)).not.toContain("nowhere else");
  expect(keptIn(place)).toEqual([]);
});
