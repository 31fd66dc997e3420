import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { expect, test } from "vitest";
import { MAX_LINE_BYTES, MAX_LOG_BYTES, MAX_NESTING } from "../../../shared/limits.ts";
import { GOLDEN, jsonLines, scratchCopy, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";
import { CRAB_META, exchange } from "../../support/logs/crabtalk.ts";
import * as gemini from "../../support/logs/gemini-cli.ts";
import { piLog } from "../../support/logs/pi.ts";

const keysOf = (service) =>
  service.catalog
    .summaries()
    .map((session) => session.key)
    .sort();
const problemsOf = (service) =>
  service.catalog
    .problems()
    .map((problem) => problem.message)
    .sort();

test("a format is told by content, and whatever is no session is passed over quietly", async () => {
  const dir = scratchDir();
  const pi = piLog("named-oddly");
  writeLog(join(dir, "notes.txt"), pi.header, pi.prompt(0, "Hello"));
  writeLog(join(dir, "data.jsonl"), { reading: 1 }, { reading: 2 });
  writeLog(join(dir, "crab_user_1.jsonl.bak"), CRAB_META);
  writeLog(join(dir, "auth.json"), piLog("credentials").header);
  writeFileSync(join(dir, "package.json"), '{\n  "name": "x"\n}');
  writeFileSync(join(dir, "image.png"), Buffer.from([0x89, 0x50, 0, 0xff]));
  const service = await openService([dir]);
  expect([keysOf(service), problemsOf(service)]).toEqual([["pi:named-oddly"], []]);
});

test("what cannot be read is named with its cause and hides nothing else", async () => {
  const dir = scratchDir();
  writeLog(join(dir, "crab_user_1.jsonl"), CRAB_META, ...exchange("Fine"));
  writeFileSync(join(dir, "empty.jsonl"), "");
  writeFileSync(join(dir, "garbage.jsonl"), "not json\n");
  execFileSync("mkfifo", [join(dir, "pipe.jsonl")]);
  symlinkSync("loop.jsonl", join(dir, "loop.jsonl"));
  symlinkSync(dir, join(dir, "back-to-the-top"));
  symlinkSync("nowhere", join(dir, "dangling.jsonl"));
  truncateSync(writeLog(join(dir, "huge.jsonl"), CRAB_META), MAX_LOG_BYTES + 1e9);
  const service = await openService([dir, join(dir, "missing")]);
  expect(keysOf(service)).toEqual(["crabtalk:crab_user_1"]);
  expect(problemsOf(service)).toEqual([
    `${dir}/empty.jsonl is empty.`,
    `${dir}/garbage.jsonl has no readable line. Line 1 is unreadable: it is not valid JSON.`,
    `${dir}/huge.jsonl is 17 GB, over the limit of 16 GB.`,
    `${dir}/missing does not exist.`,
    `${dir}/pipe.jsonl is not a regular file.`,
    `Cannot read ${dir}/loop.jsonl: it is a loop of symbolic links.`,
  ]);
});

test("a line over the limit is shown as such, and the lines after it are read", async () => {
  const path = writeLog(join(scratchDir(), "crab_user_1.jsonl"), CRAB_META, ...exchange("Before"));
  truncateSync(path, MAX_LINE_BYTES + 10_000);
  writeFileSync(path, `\n${jsonLines(...exchange("After"))}`, { flag: "a" });
  const { ask } = await openService([path]);
  expect(await ask("session", { key: "crabtalk:crab_user_1" })).toMatchObject({
    loops: [{ letters: "prX" }, { letters: "pr" }],
    faults: [`${path}: Line 4 is unreadable: it is over the limit of 250 MB.`],
  });
});

test("a tool input nested past the limit says so, and its raw line is still there", async () => {
  const pi = piLog("deep");
  const line = JSON.stringify(pi.call(1, "c", "custom", { at: "HERE" })).replace(
    '"HERE"',
    "[".repeat(100_000) + "]".repeat(100_000),
  );
  const path = writeLog(join(scratchDir(), "deep.jsonl"), pi.header);
  writeFileSync(path, `${line}\n`, { flag: "a" });
  const { ask } = await openService([path]);
  const request = { key: "pi:deep", address: { loop: 0, item: 0 } };
  expect(await ask("wholeItem", request)).toMatchObject({
    text: expect.stringContaining(`more than ${MAX_NESTING} levels`),
  });
  expect(await ask("rawLines", request)).toEqual([line]);
});

test("a linked file is listed once, under its real name where that is in the folders", async () => {
  const [dir, elsewhere] = [scratchDir(), scratchDir()];
  const real = writeLog(join(dir, "crab_user_1.jsonl"), CRAB_META);
  symlinkSync(real, join(dir, "a-link.jsonl"));
  symlinkSync(writeLog(join(elsewhere, "x.jsonl"), piLog("far").header), join(dir, "far.jsonl"));
  const { catalog } = await openService([dir, dir]);
  expect(
    catalog
      .summaries()
      .map((session) => session.path)
      .sort(),
  ).toEqual([real, join(dir, "far.jsonl")]);
});

test("a compressed log is read, unless it has a plain twin", async () => {
  const dir = scratchDir();
  for (const id of ["alone", "twin"]) {
    const pi = piLog(id);
    writeFileSync(
      join(dir, `${id}.jsonl.zst`),
      zstdCompressSync(jsonLines(pi.header, pi.prompt(0, "Packed words"))),
    );
  }
  writeLog(join(dir, "twin.jsonl"), piLog("twin").header);
  const service = await openService([dir]);
  expect(keysOf(service)).toEqual(["pi:alone", "pi:twin"]);
  expect(await service.ask("search", { query: "packed", limit: 9 })).toMatchObject({
    hits: [{ key: "pi:alone" }],
  });
});

test("files that claim one id all show, with keys that outlast a rename", async () => {
  const dir = scratchDir();
  for (const path of ["a/crab_user_1.jsonl", "b/crab_user_1.jsonl", "b/crab_user_1_copy.jsonl"])
    writeLog(join(dir, path), CRAB_META);
  const keys = keysOf(await openService([dir]));
  expect(keys).toEqual([
    "crabtalk:crab_user_1",
    expect.stringMatching(/^crabtalk:crab_user_1~\w{6}$/),
    expect.stringMatching(/~\w{6}$/),
  ]);
  expect(new Set(keys).size).toBe(3);
  execFileSync("mv", [join(dir, "b/crab_user_1.jsonl"), join(dir, "b/crab_user_1_a-title.jsonl")]);
  expect(keysOf(await openService([dir]))).toEqual(keys);
});

test("browsing and searching every golden file changes nothing beside them", async () => {
  const dir = scratchCopy(GOLDEN);
  const snapshot = () =>
    readdirSync(dir, { recursive: true, encoding: "utf8" }).map((name) => {
      const stats = statSync(join(dir, name));
      return [name, stats.mtimeMs, stats.isFile() && readFileSync(join(dir, name), "hex")];
    });
  const before = snapshot();
  const service = await openService([dir], { watch: true });
  expect(keysOf(service).length).toBeGreaterThan(100);
  for (const key of keysOf(service)) await service.ask("session", { key });
  await service.ask("search", { query: "test", limit: 1000 });
  await service.close();
  expect(snapshot()).toEqual(before);
});

test("a compressed document is told by its end too, as one whose keys were sorted needs", async () => {
  const dir = scratchDir();
  const { messages, ...head } = gemini.documentOf("sorted", [gemini.user("word ".repeat(3000))]);
  const text = JSON.stringify({ messages, ...head }, null, 2);
  writeFileSync(join(dir, "session-2026-06-18T10-00-sorted.json.zst"), zstdCompressSync(text));
  const service = await openService([dir]);
  expect([keysOf(service), problemsOf(service)]).toEqual([["gemini-cli:sorted"], []]);
});
