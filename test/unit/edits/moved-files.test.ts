import { appendFileSync, cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { age, contentsOf, editingPlace, type Sample } from "../../support/editing.ts";
import * as claude from "../../support/logs/claude-code.ts";
import { jsonLines } from "../../support/scratch.ts";

type Place = ReturnType<typeof editingPlace>;
type App = Awaited<ReturnType<Place["launch"]>>;

async function markedPlace(sample: Sample, starred: boolean) {
  const place = editingPlace(sample);
  await using app = await place.launch();
  const { path } = await app.rename("Mine");
  await app.call("tag", { changes: [{ key: app.key, add: ["ops"], remove: [] }] });
  if (starred) await app.star();
  const inFolder = (name: string) => join(place.dir, name, basename(path));
  const marked = async (dirs?: string[]) => {
    await using next = await place.launch(dirs);
    return markedIn(next);
  };
  return { ...place, path, inFolder, marked };
}

const markedIn = ({ catalog }: App) =>
  catalog.summaries().flatMap(({ tags, keptCopy, path }) => (tags?.length ? (keptCopy ? "kept" : path) : []));

function move(from: string, to: string) {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
  return to;
}

function saveAnew(path: string) {
  writeFileSync(`${path}.new`, readFileSync(path));
  renameSync(`${path}.new`, path);
  age(path);
  return path;
}

function goOn(path: string) {
  const timestamp = new Date().toISOString();
  appendFileSync(path, jsonLines(claude.user("More", { uuid: "later", parentUuid: null, timestamp })));
}

test.each([
  ["claude-code", true, true],
  ["claude-code", true, false],
  ["claude-code", false, true],
  ["crabtalk", false, false],
  ["phi-core", true, false],
] as const)(
  "marks follow a %s file that is moved and saved anew (star: %s, a run between: %s)",
  async (sample, starred, runsBetween) => {
    const place = await markedPlace(sample, starred);
    const moved = move(place.path, place.inFolder("moved"));
    if (runsBetween) expect(await place.marked()).toEqual([moved]);
    saveAnew(moved);
    await using app = await place.launch();
    expect(app.catalog.summaries()).toMatchObject([
      { path: moved, title: "Mine", tags: ["ops"], ...(starred && { starred }) },
    ]);
    await app.undo();
    expect(contentsOf(dirname(moved))).toEqual(place.original);
  },
);

test("the kept copy follows too, and is listed where the session went", async () => {
  const place = await markedPlace("claude-code", true);
  await using app = await place.launch();
  const moved = saveAnew(move(place.path, place.inFolder("moved")));
  await app.catalog.rescan();
  await app.finishEdits();
  expect(app.catalog.summaries()).toMatchObject([{ path: moved, starred: true }]);
  expect((await app.state()).notices).toEqual([]);
  rmSync(moved);
  expect(await place.marked([dirname(moved)])).toEqual(["kept"]);
});

test("a backup gets the marks only once no other file holds the session", async () => {
  const place = await markedPlace("claude-code", false);
  cpSync(place.path, place.inFolder("backup"));
  expect(await place.marked()).toEqual([place.path]);
  const moved = saveAnew(move(place.path, place.inFolder("moved")));
  expect(await place.marked()).toEqual([moved]);
  rmSync(moved);
  expect(await place.marked()).toEqual([place.inFolder("backup")]);
});

async function look(app: App) {
  await app.catalog.rescan();
  await app.finishEdits();
}

function anHourPasses() {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 61 * 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

/** Writes the start of the session's file elsewhere, as a copy that is under way has. */
function startCopy(place: Awaited<ReturnType<typeof markedPlace>>) {
  const copy = place.inFolder("disk");
  mkdirSync(dirname(copy));
  writeFileSync(copy, `${readFileSync(place.path, "utf8").split("\n")[0]}\n`);
  return copy;
}

test.each([
  ["claude-code", true],
  ["claude-code", false],
  ["crabtalk", true],
  ["pi", false],
] as const)(
  "marks follow a %s file that is slowly copied and then deleted (star: %s)",
  async (sample, starred) => {
    const place = await markedPlace(sample, starred);
    await using app = await place.launch();
    const copy = startCopy(place);
    await look(app);
    cpSync(place.path, copy);
    age(copy);
    await look(app);
    expect(markedIn(app)).toEqual([place.path]);
    rmSync(place.path);
    await look(app);
    expect(app.catalog.summaries()).toMatchObject([
      { path: copy, title: "Mine", tags: ["ops"], ...(starred && { starred }) },
    ]);
    await app.undo();
    expect(contentsOf(dirname(copy))).toEqual(place.original);
  },
);

test("a move that was seen half-way is followed at the next run, however much later", async () => {
  const place = await markedPlace("claude-code", false);
  const copy = startCopy(place);
  expect(await place.marked()).toEqual([place.path]);
  cpSync(place.path, copy);
  rmSync(place.path);
  anHourPasses();
  expect(await place.marked()).toEqual([copy]);
});

test.each([true, false])(
  "of old backups, the one that takes the key takes the marks (star: %s)",
  async (starred) => {
    const place = await markedPlace("claude-code", starred);
    for (const name of ["monday", "tuesday"]) cpSync(place.path, place.inFolder(name));
    await using app = await place.launch();
    anHourPasses();
    await look(app);
    rmSync(place.path);
    await look(app);
    expect(app.summary()).toMatchObject({ title: "Mine", tags: ["ops"], ...(starred && { starred }) });
    expect(markedIn(app)).toEqual([app.summary().path]);
  },
);

test("a backup that is behind gets the marks, and the star's copy keeps what it lacks", async () => {
  const place = await markedPlace("claude-code", true);
  const backup = place.inFolder("backup");
  cpSync(place.path, backup);
  goOn(place.path);
  expect(await place.marked()).toEqual([place.path]);
  rmSync(place.path);
  await using app = await place.launch();
  const [kept, listed] = app.catalog.summaries();
  expect(listed).toMatchObject({ path: backup, tags: ["ops"], starred: true, copyDiffers: true });
  expect(kept.keptCopy).toBe(true);
  expect(readFileSync(kept.path, "utf8")).toContain('"later"');
});

test("a pending title is not written to a backup unasked", async () => {
  const place = editingPlace("crabtalk");
  const backup = join(place.dir, "backup", basename(place.path));
  cpSync(place.path, backup, { preserveTimestamps: true });
  const before = readFileSync(backup);
  appendFileSync(place.path, jsonLines({ role: "user", content: "More" }));
  await using app = await place.launch();
  expect(await app.rename("Later")).toMatchObject({ pending: true, path: place.path });
  await look(app);
  rmSync(place.path);
  await look(app);
  expect(app.summary()).toMatchObject({ title: "Later", path: backup });
  expect(readFileSync(backup)).toEqual(before);
  await app.rename("Later");
  expect(readFileSync(app.summary().path, "utf8")).toContain("Later");
});

test("of two files that may be the session, neither gets its marks until one goes on", async () => {
  const place = await markedPlace("claude-code", false);
  cpSync(place.path, place.inFolder("backup"));
  const moved = saveAnew(move(place.path, place.inFolder("moved")));
  expect(await place.marked()).toEqual([]);
  goOn(moved);
  expect(await place.marked()).toEqual([moved]);
});

test("a backup gets no marks while the original is only out of view, or emptied", async () => {
  const place = await markedPlace("claude-code", false);
  const backup = join(place.home, "backup", place.name);
  cpSync(place.path, backup);
  expect(await place.marked([dirname(backup)])).toEqual([]);
  writeFileSync(place.path, "");
  expect(await place.marked([place.dir, dirname(backup)])).toEqual([]);
});

test("a look at a backup's folder does not take a kept copy out of the usual ones", async () => {
  const place = await markedPlace("claude-code", true);
  writeFileSync(join(place.host.dataDir, "settings.json"), JSON.stringify({ folders: [place.dir] }));
  const backup = join(place.home, "backup", place.name);
  cpSync(place.path, backup);
  rmSync(place.path);
  expect(await place.marked([dirname(backup)])).toEqual([]);
  expect(await place.marked()).toEqual(["kept"]);
});

test.each([true, false])("marks return to an original that turns up again (star: %s)", async (starred) => {
  const place = await markedPlace("claude-code", starred);
  cpSync(place.path, place.inFolder("backup"));
  const inTrash = move(place.path, join(place.home, "trash", place.name));
  await place.marked();
  const restored = move(inTrash, place.inFolder("restored"));
  expect(await place.marked()).toEqual([restored]);
});

test.each([true, false])("marks return through several backups (star: %s)", async (starred) => {
  const place = await markedPlace("claude-code", starred);
  cpSync(place.path, place.inFolder("today"));
  await place.marked();
  const away = move(place.path, join(place.home, "away", place.name));
  expect(await place.marked()).toEqual([place.inFolder("today")]);
  const rotated = move(place.inFolder("today"), place.inFolder("yesterday"));
  expect(await place.marked()).toEqual([rotated]);
  move(away, place.path);
  expect(await place.marked()).toEqual([place.path]);
  cpSync(rotated, place.inFolder("today"));
  expect(await place.marked()).toEqual([place.path]);
});

test("a backup that stood in does not take the marks back from the original", async () => {
  const place = await markedPlace("claude-code", false);
  const backup = place.inFolder("backup");
  cpSync(place.path, backup);
  const away = move(place.path, join(place.home, "away", place.name));
  expect(await place.marked()).toEqual([backup]);
  const unplugged = move(backup, join(place.home, "unplugged", place.name));
  move(away, place.path);
  expect(await place.marked()).toEqual([place.path]);
  goOn(move(unplugged, backup));
  expect(await place.marked()).toEqual([place.path]);
});

test("marks that went to a backup outside the usual folders are still found in those", async () => {
  const place = await markedPlace("claude-code", true);
  writeFileSync(join(place.host.dataDir, "settings.json"), JSON.stringify({ folders: [place.dir] }));
  const usual = async () => {
    await using app = await place.launch(null);
    return markedIn(app);
  };
  const outside = join(place.home, "disk", place.name);
  cpSync(place.path, outside);
  rmSync(place.path);
  expect(await place.marked([place.dir, dirname(outside)])).toEqual([outside]);
  expect(await usual()).toEqual(["kept"]);
  cpSync(outside, place.inFolder("backup"));
  expect(await usual()).toEqual([place.inFolder("backup")]);
});

test("a file that is put back in the old place gets the marks, unless it is behind", async () => {
  const place = await markedPlace("claude-code", true);
  const moved = move(place.path, place.inFolder("moved"));
  expect(await place.marked()).toEqual([moved]);
  cpSync(moved, place.path);
  expect(await place.marked()).toEqual([place.path]);

  const again = move(place.path, place.inFolder("again"));
  goOn(again);
  expect(await place.marked()).toEqual([again]);
  cpSync(moved, place.path);
  expect(await place.marked()).toEqual([again]);
});

test("a later session with the same id and words gets no marks, in the old place or another", async () => {
  const place = await markedPlace("crabtalk", false);
  const later = readFileSync(place.path, "utf8").replace(/"created_at":"\d{4}/, '"created_at":"2031');
  const away = move(place.path, join(place.home, "away", place.name));
  writeFileSync(place.path, later);
  cpSync(place.path, place.inFolder("other"));
  expect(await place.marked()).toEqual([]);
  const moved = saveAnew(move(away, place.inFolder("moved")));
  expect(await place.marked()).toEqual([moved]);
});
