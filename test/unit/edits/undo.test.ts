import {
  appendFileSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { editing } from "../../../electron/sources/pi/editing.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { age, editingPlace, SAMPLES } from "../../support/editing.ts";
import * as pi from "../../support/logs/pi.ts";
import { jsonLines } from "../../support/scratch.ts";

const TITLED = ["crabtalk", "claude-code", "pi"] as const;
const idOf = (outcome: object) => (outcome as { editId: string }).editId;

test.each(TITLED)("in %s a rename's undo leaves a later compaction alone", async (sample) => {
  const place = editingPlace(sample);
  await using app = await place.launch();
  const { key } = app;
  const [title, context] = [app.summary().title, await app.context()];
  const editId = idOf(await app.rename("Mine"));
  await app.compact("Keep this.");
  await app.handlers.undo({ key, editId });
  expect([app.summary().title, await app.context()]).toEqual([title, expect.stringContaining("Keep this.")]);
  await expect(app.handlers.undo({ key, editId })).rejects.toThrow("already");
  expect(await app.context()).toContain("Keep this.");

  await app.undo();
  expect([app.summary().title, await app.context()]).toEqual([title, context]);
  expect(app.summary().path).toBe(place.path);
});

test.each([
  ["crabtalk", "rename"],
  ["phi-core", "compact"],
  ["claude-code", "compact"],
] as const)("a %s log that was compressed after a %s is left as it is", async (sample, edit) => {
  const place = editingPlace(sample);
  await using first = await place.launch();
  const { path } = await first[edit]("Mine");
  const packed = zstdCompressSync(readFileSync(path));
  writeFileSync(`${path}.zst`, packed);
  age(`${path}.zst`);
  rmSync(path);
  await using app = await place.launch();
  await expect(app.undo()).rejects.toThrow("compressed");
  expect(readFileSync(`${path}.zst`)).toEqual(packed);
});

test("an undo does not part a file from its other name", async () => {
  const place = editingPlace();
  await using app = await place.launch();
  const { path } = await app.rename("Mine");
  linkSync(path, join(place.home, "other-name"));
  await expect(app.undo()).rejects.toThrow("hard link");
  expect(statSync(path).nlink).toBe(2);
});

test.each(TITLED)("in %s a compaction is undone from under our own titles", async (sample) => {
  const place = editingPlace(sample);
  await using app = await place.launch();
  const context = await app.context();
  const editId = idOf(await app.compact());
  await app.rename("One");
  await app.rename("Two");
  await app.handlers.undo({ key: app.key, editId });
  expect([app.summary().title, app.summary().pending, await app.context()]).toEqual([
    "Two",
    undefined,
    context,
  ]);
  await app.undo();
  await app.finishEdits();
  expect([app.summary().title, app.summary().pending]).toEqual(["One", undefined]);
  await app.undo();
  expect(place.files()).toEqual(place.original);
});

test.each(TITLED)("in %s an undone title does not return after a compaction is undone", async (sample) => {
  await using app = await editingPlace(sample).launch();
  const { key } = app;
  const title = app.summary().title;
  const renameId = idOf(await app.rename("Regretted"));
  const compactionId = idOf(await app.compact());
  await app.handlers.undo({ key, editId: renameId });
  await app.rename("Second try");
  await app.handlers.undo({ key, editId: compactionId });
  expect([app.summary().title, app.summary().pending]).toEqual(["Second try", undefined]);
  await app.undo();
  expect(app.summary().title).toBe(title);
});

test("a title that was written late does not block the undo of a compaction", async () => {
  const place = editingPlace();
  await using daemon = await place.startDaemon();
  await using app = await place.launch();
  await app.rename("Late");
  await daemon.stop();
  await app.compact();
  await app.finishEdits();
  expect((await app.undo()).message).toBe("The compaction is undone.");
  expect(Object.keys(place.files())).toEqual(["crab_user_7_late.jsonl"]);
  await app.undo();
  expect(place.files()).toEqual(place.original);
});

test("an edit that a later one of its kind replaced is not undone, and neither is that one", async () => {
  await using app = await editingPlace().launch();
  const editId = idOf(await app.rename("One"));
  await app.rename("Two");
  await expect(app.handlers.undo({ key: app.key, editId })).rejects.toThrow("later rename");
  expect(app.summary().title).toBe("Two");
});

test("undone summaries are kept until they are used again or discarded", async () => {
  const place = editingPlace();
  await using first = await place.launch();
  await first.compact("First.");
  await first.compact("Second.");
  await Promise.all([first.undo(), first.undo()]);
  await using app = await place.launch();
  const offers = async () =>
    (await app.state()).notices.flatMap((notice) => (typeof notice === "string" ? [] : notice.offer));
  expect(await offers()).toMatchObject([{ summary: "First." }]);
  await app.handlers.discardSummary({ key: app.key, editId: idOf((await offers())[0]) });
  expect(await offers()).toMatchObject([{ summary: "Second." }]);
  await app.compact("Second.");
  expect(await offers()).toEqual([]);
});

test.each(["crabtalk", "phi-core"] as const)(
  "a compaction that %s dropped is said to be gone",
  async (sample) => {
    const place = editingPlace(sample);
    await using app = await place.launch();
    await app.compact("Dropped.");
    writeFileSync(place.path, place.original[place.name]);
    expect(await app.undo()).toMatchObject({ message: expect.stringContaining("gone"), summary: "Dropped." });
    expect([app.summary().undoable, place.files()]).toEqual([undefined, place.original]);
  },
);

test("a title that the agent set later survives every undo", async () => {
  const place = editingPlace("claude-code");
  await using app = await place.launch();
  await app.rename("One");
  await app.rename("Two");
  appendFileSync(
    place.path,
    jsonLines({ type: "custom-title", customTitle: "Theirs", sessionId: "session" }),
  );
  age(place.path);
  const files = place.files();
  for (const _rename of [1, 2]) expect((await app.undo()).message).toContain("“Theirs” stays");
  expect([app.summary().title, place.files()]).toEqual(["Theirs", files]);
});

test("a slow tool holds up no other session, and a title that it failed to write can be tried again", async () => {
  const place = editingPlace("pi");
  age(SAMPLES.crabtalk(place.dir));
  const slow = Promise.withResolvers<void>();
  const started = Promise.withResolvers<void>();
  const run = () => (started.resolve(), slow.promise);
  const spy = vi.spyOn(editing, "planRename").mockResolvedValueOnce({ kind: "delegate", run });
  onTestFinished(() => spy.mockRestore());
  await using app = await place.launch();
  const { key } = app.catalog.summaries().find(({ source }) => source === "pi")!;

  const renaming = app.handlers.rename({ key, title: "Slow" });
  await started.promise;
  await app.handlers.rename({ key: "crabtalk:crab_user_7", title: "Here" });
  await app.handlers.star({ key, starred: true });
  expect((await place.run(["rename", "crabtalk:crab_user_7", "There"])).status).toBe(0);
  slow.reject(new ProblemError("refused", "It timed out."));
  const { editId } = await renaming;
  expect(app.catalog.get(key)!.summary).toMatchObject({
    title: "Slow",
    titleFailure: "It timed out.",
    starred: true,
  });

  expect(await app.handlers.rename({ key, title: "Slow" })).toMatchObject({ editId });
  expect((await app.handlers.editState({ key })).notices).toEqual([]);
  expect(place.files()[place.name]).toContain("Slow");
});

test.each(["claude-code", "pi"] as const)(
  "once a backup of %s is put back, undo writes nothing and gives the summaries back",
  async (sample) => {
    const place = editingPlace(sample);
    await using app = await place.launch();
    await app.rename("Mine");
    await app.compact("First.");
    await app.compact("Second.");
    writeFileSync(place.path, place.original[place.name]);
    age(place.path);
    await app.catalog.refresh(place.path);
    expect((await app.state()).notices).toEqual([
      expect.stringContaining("no longer has your title"),
      expect.stringContaining("no longer holds your compaction"),
    ]);
    expect(await app.undo()).toMatchObject({ summary: "Second.", message: expect.stringContaining("gone") });
    expect(await app.undo()).toMatchObject({ summary: "First." });
    await app.undo();
    expect(place.files()).toEqual(place.original);
  },
);

test("a compaction is gone once the agent goes back to before an earlier one", async () => {
  const place = editingPlace("pi");
  await using app = await place.launch();
  await app.compact("First.");
  await app.compact("Second.");
  appendFileSync(place.path, jsonLines(pi.user("Another way", { id: "late", parentId: "e1" })));
  age(place.path);
  expect(await app.undo()).toMatchObject({
    summary: "Second.",
    message: expect.stringContaining("without it"),
  });
});

test("marks and undo follow a file that was saved anew, and later moved", async () => {
  const place = editingPlace("claude-code");
  await using first = await place.launch();
  await first.rename("Mine");
  await first.call("tag", { changes: [{ key: first.key, add: ["ops"], remove: [] }] });
  writeFileSync(`${place.path}.new`, readFileSync(place.path));
  renameSync(`${place.path}.new`, place.path);
  age(place.path);
  await using _second = await place.launch();

  const moved = join(place.dir, "elsewhere", place.name);
  mkdirSync(join(place.dir, "elsewhere"));
  renameSync(place.path, moved);
  await using app = await place.launch();
  expect(app.summary().tags).toEqual(["ops"]);
  await app.undo();
  expect(readFileSync(moved, "utf8")).toBe(place.original[place.name]);
});
