import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { indexPathOf, inIndex } from "../../support/index.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";
import { CRAB_META, exchange } from "../../support/logs/crabtalk.ts";

const indexBytes = (service) =>
  readdirSync(dirname(indexPathOf(service)))
    .map((name) => readFileSync(join(dirname(indexPathOf(service)), name), "latin1"))
    .join("");

function twoSessions() {
  const dir = scratchDir();
  const secret = writeLog(
    join(dir, "crab_user_1_zqsecretprompt.jsonl"),
    CRAB_META,
    ...exchange("zqsecretprompt"),
  );
  writeLog(join(dir, "crab_user_2_zqotherprompt.jsonl"), CRAB_META, ...exchange("zqotherprompt"));
  return { dir, secret };
}

test.each([
  ["overwritten", (path) => writeFileSync(path, "x".repeat(9000))],
  ["damaged past its header", (path) => writeFileSync(path, readFileSync(path).fill(0xff, 200))],
  ["deleted", (path) => rmSync(path)],
])("an index that was %s is rebuilt without a word", async (_, damage) => {
  const { dir } = twoSessions();
  const first = await openService([dir]);
  const expected = first.catalog.summaries();
  await first.close();
  damage(indexPathOf(first));
  const second = await openService([dir], { home: first.home });
  expect([second.catalog.summaries(), second.catalog.problems()]).toEqual([expected, []]);
  expect(inIndex(second, (index) => index.units(() => true))).toHaveLength(2);
});

test("where no index can be made, everything still works and the cause is named", async () => {
  const { dir } = twoSessions();
  const first = await openService([]);
  await first.close();
  rmSync(indexPathOf(first));
  mkdirSync(join(indexPathOf(first), "in-the-way"), { recursive: true });
  const service = await openService([dir], { home: first.home });
  expect(await service.ask("search", { query: "zqother", limit: 9 })).toMatchObject({
    hits: [{ key: "crabtalk:crab_user_2" }],
  });
  expect(service.catalog.problems()).toMatchObject([
    { message: expect.stringContaining("working without its index") },
  ]);
});

test("a deleted session's text leaves the index's bytes, whether or not Loopscope was open", async () => {
  const { dir, secret } = twoSessions();
  const watching = await openService([dir], { watch: true });
  expect(indexBytes(watching)).toContain("zqsecretprompt");
  rmSync(secret);
  await expect.poll(() => indexBytes(watching), SOON).not.toContain("zqsecretprompt");
  expect(indexBytes(watching)).toContain("zqotherprompt");
  await watching.close();

  rmSync(join(dir, "crab_user_2_zqotherprompt.jsonl"));
  const later = await openService([dir], { home: watching.home });
  await later.close();
  expect(indexBytes(later)).not.toContain("zqotherprompt");
});

test("a run sees only its own folders, though the index is shared", async () => {
  const first = await openService([twoSessions().dir], { watch: true });
  const second = await openService([scratchDir()], { home: first.home });
  expect(second.catalog.summaries()).toEqual([]);
  expect(await second.ask("search", { query: "zqsecret", limit: 9 })).toEqual({ hits: [], more: false });
  expect(inIndex(second, (index) => index.units(() => true))).toHaveLength(2);
});

test("the data folder is private to the user", async () => {
  const { host } = await openService([twoSessions().dir]);
  expect(statSync(host.dataDir).mode & 0o077).toBe(0);
});

test("a large session opens from the index just as it does from its file", async () => {
  const loops = Array.from({ length: 3000 }, (_, number) =>
    exchange(`Prompt ${number}`, "word ".repeat(700)),
  );
  const path = writeLog(join(scratchDir(), "crab_user_1.jsonl"), CRAB_META, ...loops.flat());
  const first = await openService([path]);
  await first.close();
  const { ask, catalog, host } = await openService([path], { home: first.home });
  const { stamp } = await catalog.open("crabtalk:crab_user_1");
  expect(inIndex({ host }, (index) => index.outlines(path, stamp))).toHaveLength(1);
  expect(
    await ask("page", { key: "crabtalk:crab_user_1", loops: [2999, 3000], items: [{ loop: 1500, item: 0 }] }),
  ).toMatchObject({
    loops: [{ prompt: "Prompt 2999", status: "completed" }, null],
    items: [{ text: "Prompt 1500" }],
  });
  expect(indexBytes({ host }).length).toBeLessThan(statSync(path).size / 10);
});

test("the index of another release is never opened, and an older one is removed", async () => {
  const first = await openService([]);
  await first.close();
  const path = indexPathOf(first);
  rmSync(path);
  for (const name of ["index.sqlite", "index-999.sqlite"])
    writeFileSync(join(dirname(path), name), "another's");
  await (await openService([twoSessions().dir], { home: first.home })).close();
  expect(
    readdirSync(dirname(path))
      .filter((name) => name.endsWith(".sqlite"))
      .sort(),
  ).toEqual([basename(path), "index-999.sqlite"]);
  expect(readFileSync(join(dirname(path), "index-999.sqlite"), "utf8")).toBe("another's");
});

test("the demo sets the person's sessions aside, a moved one too, and leaves their index alone", async () => {
  const { dir, secret } = twoSessions();
  const moved = writeLog(join(scratchDir(), "crab_user_3.jsonl"), CRAB_META, ...exchange("Elsewhere"));
  const service = await openService([dir]);
  await service.catalog.refresh(moved);
  const paths = () => service.catalog.summaries().map(({ path }) => path);
  await service.ask("openDemo");
  expect(paths().filter((path) => [secret, moved].includes(path))).toEqual([]);
  expect(inIndex(service, (index) => index.units((id) => id === secret))).toHaveLength(1);
  await service.ask("closeDemo");
  expect(paths()).toEqual(expect.arrayContaining([secret, moved]));
});
