import { hash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { lock } from "../../../electron/files/lock.ts";
import { contentsOf, editingPlace } from "../../support/editing.ts";
import { assertOpensWhole, CRAB, frozenPlace } from "../../support/stored.ts";

const jsonIn = (path: string) => JSON.parse(readFileSync(path, "utf8"));

// The fixtures are frozen: when this fails, change the code.
test.each([1, 2] as const)("data of format %i opens whole, and its edits can be undone", async (format) => {
  const place = frozenPlace(format);
  await assertOpensWhole(place);
  await using app = await place.launch([place.frozenDir]);
  expect(await app.handlers.settings({})).toMatchObject({
    folders: ["/more"],
    theme: "dark",
    notifications: false,
    summariser: "summarise --short",
  });
});

test("format 2 still has its dismissal, its undone summary and its differing copy", async () => {
  const place = frozenPlace(2);
  await using app = await place.launch([place.frozenDir]);
  expect(await app.handlers.inbox({ withOlder: true })).toMatchObject([
    { key: "pi:stopped", shelf: "dismissed" },
  ]);
  expect((await app.handlers.editState({ key: "pi:stopped" })).notices).toMatchObject([
    { offer: { kind: "replace-copy", otherKey: expect.stringContaining("pi:stopped~") } },
    { offer: { summary: "An undone summary." } },
  ]);
});

test("browsing leaves format 1 as it is; the first change backs it up and turns older releases away", async () => {
  const place = frozenPlace(1);
  const { dataDir } = place.host;
  const old = ["dismissed.json", "marks.json"].map((name) => join(dataDir, name));
  const texts = old.map((path) => readFileSync(path, "utf8"));
  await using app = await place.launch([place.frozenDir]);
  expect(old.map((path) => readFileSync(path, "utf8"))).toEqual(texts);
  expect(existsSync(join(dataDir, "user-data.sqlite"))).toBe(false);

  await app.handlers.star({ key: CRAB, starred: true });
  expect(Object.values(contentsOf(join(dataDir, "format-1")))).toEqual(texts);
  expect(old.map((path) => jsonIn(path).version)).toEqual([2, 2]);
  await assertOpensWhole(place);
});

test("the migration waits for an older process's edit, and takes what that stored", async () => {
  const place = frozenPlace(1);
  await using app = await place.launch([place.frozenDir]);
  const oldEdit = await lock(place.host.dataDir, "another edit");
  const starring = app.handlers.star({ key: CRAB, starred: true });
  await sleep(100);
  writeFileSync(place.marks, readFileSync(place.marks, "utf8").replaceAll("Kept title", "Last word"));
  oldEdit[Symbol.dispose]();
  await starring;
  expect(app.catalog.get("claude-code:session")!.summary.title).toBe("Last word");
});

test("an old file that is put back does not undo later changes", async () => {
  const place = frozenPlace(1);
  const old = readFileSync(place.marks);
  await using app = await place.launch([place.frozenDir]);
  await app.handlers.rename({ key: "claude-code:session", title: "Newer" });
  writeFileSync(place.marks, old);
  await app.handlers.star({ key: CRAB, starred: true });
  await using next = await place.launch([place.frozenDir]);
  expect(next.catalog.get("claude-code:session")!.summary.title).toBe("Newer");
});

test("processes that migrate at once each keep their change", async () => {
  const place = frozenPlace(1);
  const commands = [
    ["star", CRAB],
    ["star", join(place.frozenDir, "crab_user_7_written-title.jsonl")],
    ["star", "claude-code:session"],
  ];
  const runs = await Promise.all(commands.map((words) => place.run(words, { dirs: [place.frozenDir] })));
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual([
    [0, ""],
    [0, ""],
    [0, "claude-code:session: The original is gone. This is the copy that a star kept.\n"],
  ]);
  await using app = await place.launch([place.frozenDir]);
  expect(app.catalog.summaries()).toMatchObject([{ starred: true }, { starred: true }]);
  await assertOpensWhole(place);
});

test.each([true, false])(
  "a write that format 1 left unfinished is settled (it was whole: %s)",
  async (isWhole) => {
    const place = frozenPlace(1);
    const marks = jsonIn(place.marks);
    const path = marks.sessions[0].path;
    const before = readFileSync(path, "utf8");
    const text = '{"compact":"Second."}\n';
    const region = {
      offsetBytes: before.length,
      lengthBytes: text.length,
      sha256: hash("sha256", text),
      former: "",
    };
    const trace = { sizeBytes: before.length + text.length, appended: true, regions: [region] };
    const history = { edits: [{ kind: "compact", trace, formerStart: null }] };
    marks.sessions[0].intent = { trace, removes: false, text, history };
    writeFileSync(place.marks, JSON.stringify(marks));
    appendFileSync(path, isWhole ? text : text.slice(0, 9));

    await using app = await place.launch([place.frozenDir]);
    if (isWhole) expect(await app.handlers.undo({ key: CRAB })).toMatchObject({ summary: "Second." });
    expect(readFileSync(path, "utf8")).toBe(before);
  },
);

test("a dismissal of format 1 holds, and can be taken back", async () => {
  const place = editingPlace("claude-code");
  const at = "2026-01-05T10:00:00.000Z";
  const prompt = {
    type: "user",
    uuid: "late",
    parentUuid: "u1",
    timestamp: at,
    message: { role: "user", content: "Go" },
  };
  appendFileSync(place.path, `${JSON.stringify(prompt)}\n`);
  await using first = await place.launch();
  const ids = [`${first.key}#late@${Date.parse(at)}`];
  writeFileSync(join(place.host.dataDir, "dismissed.json"), JSON.stringify({ version: 1, ids }));

  await using app = await place.launch();
  await app.star();
  const [stop] = await app.handlers.inbox({ withOlder: true });
  expect(stop.shelf).toBe("dismissed");
  await app.handlers.dismiss({ ids: [stop.id], dismissed: false });
  expect(await app.handlers.inbox({ withOlder: true })).toMatchObject([{ shelf: "older" }]);
});

test("an undo of format 1 leaves alone a later chat with the same number, prompt and title", async () => {
  const place = frozenPlace(1);
  const { path } = jsonIn(place.marks).sessions[0];
  const later = readFileSync(path, "utf8").replace(/"created_at":"\d{4}/, '"created_at":"2028');
  writeFileSync(path, later);
  await using app = await place.launch([place.frozenDir]);
  await expect(app.handlers.undo({ key: CRAB })).rejects.toThrow("no edit");
  expect(readFileSync(path, "utf8")).toBe(later);
});
