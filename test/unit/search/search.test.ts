import { appendFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseQuery } from "../../../shared/search/query.ts";
import { goldenEvents, goldenFiles } from "../../support/phi-events.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";
import { hitsOf, indexed, placesOf, planOf } from "./searching.ts";
import { CRAB_META, exchange } from "../../support/logs/crabtalk.ts";
import { piLog } from "../../support/logs/pi.ts";

function developerSessions() {
  const dir = scratchDir();
  const pi = piLog("a");
  writeLog(
    join(dir, "a.jsonl"),
    pi.header,
    pi.prompt(0, "Why does tryParseConfigFile fail in the CAFÉ branch?"),
    pi.call(1, "c1", "bash", { command: 'grep -rn "quoted words" src/app/config.ts', timeout: 4711 }),
    pi.result(2, "c1", "TypeError: Cannot read properties of undefined (reading 'x') 数据库连接失败"),
    pi.think(3, "Perhaps テストが壊れた or the cafe\u0301 menu"),
    pi.prompt(86_400 * 3, "words quoted, later"),
    pi.stop(86_400 * 3 + 1, "error", "boom"),
  );
  writeLog(
    join(dir, "crab_user_1.jsonl"),
    { ...CRAB_META, title: "Config woes" },
    ...exchange("C:\\Users\\dev --force"),
  );
  return dir;
}

const CASES: [string, string[]][] = [
  ["parseconfig", ["pi:a 0.0"]],
  ["src/app/config.ts", ["pi:a 0.1"]],
  ["(reading 'x')", ["pi:a 0.1"]],
  ["quoted words", ["pi:a 0.1", "pi:a 1.0"]],
  ['"quoted words"', ["pi:a 0.1"]],
  ['""quoted words""', ["pi:a 0.1"]],
  ["café", ["pi:a 0.0", "pi:a 0.2"]],
  ["4711", ["pi:a 0.1"]],
  ["数据库", ["pi:a 0.1"]],
  ["壊", ["pi:a 0.2"]],
  ["C:\\users --FORCE", ["crabtalk:crab_user_1 0.0"]],
  ["config", ["crabtalk:crab_user_1 title", "pi:a 0.0", "pi:a 0.1"]],
  ["config source:crab", ["crabtalk:crab_user_1 title"]],
  ["config status:failed project:code/a", ["pi:a 0.0", "pi:a 0.1"]],
  ["config tool:Bash", ["pi:a 0.1"]],
  ["tool:bash", ["pi:a 0.1"]],
  ["words after:2026-06-03", ["pi:a 1.0"]],
  ["words before:2026-06-03", ["pi:a 0.1"]],
  ["status:failed", ["pi:a title"]],
  ["toolCallId", []],
  ["   ", []],
];

test.each([
  ["without an index", (dir) => openService([dir])],
  ["with an index", (dir) => indexed([dir])],
])("search finds what developers type %s", async (_, open) => {
  const service = await open(developerSessions());
  for (const [query, expected] of CASES)
    expect([query, await placesOf(service, query)]).toEqual([query, expected]);
});

test("a snippet marks each match, and a limit says that there is more", async () => {
  const service = await openService([developerSessions()]);
  const [{ snippet, loopId }] = await hitsOf(service, "PARSEconfig branch");
  expect(snippet.marks.map(([start, end]) => snippet.text.slice(start, end))).toEqual([
    "ParseConfig",
    "branch",
  ]);
  expect(loopId).toEqual(expect.any(String));
  expect(await service.ask("search", { query: "config", limit: 2 })).toMatchObject({
    hits: { length: 2 },
    more: true,
  });
});

test("a snippet shows every word, where they lie closest together, without a file's line numbers", async () => {
  const dir = scratchDir();
  const pi = piLog("a");
  const filler = "and so on ".repeat(50);
  writeLog(
    join(dir, "a.jsonl"),
    pi.header,
    pi.prompt(0, `First redis ${filler}a timeout ${filler}then redis hit its timeout ${filler}at noon`),
    pi.call(1, "c1", "read", { path: "a.py" }),
    pi.result(2, "c1", "     1→def pay():\n     2→        refund()"),
  );
  const service = await openService([dir]);
  const shown = async (query) => (await hitsOf(service, query))[0].snippet.text;
  expect(await shown("timeout redis")).toMatch(/^…[^…]* then redis hit its timeout [^…]*…$/);
  expect(await shown("noon first")).toMatch(/^First redis [^…]{20,80} … [^…]{15,40} noon$/);
  for (const query of ["hit", "its", "then", "noon first", '"a timeout"'])
    for (const word of (await shown(query)).match(/\w+/g))
      expect(word).toMatch(/^(First|redis|and|so|on|a|timeout|then|hit|its|at|noon)$/);
  expect(await shown("refund")).toBe("def pay(): refund()");
});

test("no query is an error", async () => {
  const service = await openService([developerSessions()]);
  const piece = fc.oneof(
    fc.constantFrom('"', " ", "status:", "after:", "(", "[", "\\", "*", "\ud800", "\0", "NEAR"),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece), async (pieces) => {
      expect(await hitsOf(service, pieces.join(""))).toBeInstanceOf(Array);
    }),
  );
  expect(parseQuery('after:lunch project:"my app" f("x")')).toMatchObject({
    terms: ["after:lunch", 'f("x")'],
    filters: { project: ["my app"] },
  });
});

test("search is complete before the files are read", async () => {
  const dir = scratchDir();
  for (let number = 1; number <= 40; number++) {
    const filler = Array.from({ length: 100 }, () => exchange("Go", "filler ".repeat(1500)));
    writeLog(
      join(dir, `crab_user_${number}.jsonl`),
      CRAB_META,
      ...filler.flat(),
      ...exchange(number % 10 ? "Other" : "zqneedle"),
    );
  }
  const service = await openService([dir, goldenEvents("cut-mid-stream")], { ready: false, watch: true });
  await expect
    .poll(() => service.catalog.progress()?.totalBytes ?? 0, { ...SOON, interval: 1 })
    .toBeGreaterThan(0);
  expect(await placesOf(service, "zqneedle")).toEqual(
    [10, 20, 30, 40].map((number) => `crabtalk:crab_user_${number} 100.0`),
  );
});

test("whole documents and streamed pieces are searched too", async () => {
  const service = await indexed([goldenFiles("tool-use")[0]!, goldenEvents("cut-mid-tool")]);
  expect(await hitsOf(service, '"cart total test"')).toMatchObject([{ kind: "prompt" }]);
  expect(await hitsOf(service, '"16 supports it"')).toMatchObject([{ kind: "reply" }]);
  expect(await hitsOf(service, '"careful coding agent"')).toEqual([]);
});

test("search follows appends, renames, rewrites and deletions", async () => {
  const dir = scratchDir();
  const path = writeLog(join(dir, "crab_user_1.jsonl"), CRAB_META, ...exchange("zqfirst"));
  const added = jsonLines(...exchange("zqsecond"));
  appendFileSync(path, added.slice(0, 30));
  const service = await indexed([dir]);
  appendFileSync(path, added.slice(30));
  await expect.poll(() => placesOf(service, "zqsecond"), SOON).toEqual(["crabtalk:crab_user_1 1.0"]);
  writeLog(path, CRAB_META, ...exchange("zqthird", "longer than before ".repeat(20)));
  await expect.poll(() => placesOf(service, "zqthird"), SOON).toEqual(["crabtalk:crab_user_1 0.0"]);
  expect(await placesOf(service, "zqfirst")).toEqual([]);
  renameSync(path, join(dir, "crab_user_2.jsonl"));
  await expect.poll(() => placesOf(service, "zqthird"), SOON).toEqual(["crabtalk:crab_user_2 0.0"]);
  rmSync(join(dir, "crab_user_2.jsonl"));
  await expect.poll(() => placesOf(service, "zqthird"), SOON).toEqual([]);
});

test("the index spares search nearly all of a file for a rare word", async () => {
  const loops = Array.from({ length: 2000 }, (_, number) =>
    exchange(number === 1000 ? "findZqRareWord" : "Go", `reply ${number} `.repeat(200)),
  );
  const path = writeLog(join(scratchDir(), "crab_user_1.jsonl"), CRAB_META, ...loops.flat());
  const { host, ask } = await indexed([path]);
  const { costBytes, record } = planOf({ host }, path, "zqrareword");
  expect(costBytes).toBeLessThan(record.stamp.sizeBytes / 20);
  expect(await ask("find", { key: "crabtalk:crab_user_1", text: "zqrare" })).toEqual([
    { loop: 1000, item: 0 },
  ]);
});

test("search agrees with a plain scan of the same text, however the JSON spells it", async () => {
  const word = fc.string({
    unit: fc.constantFrom(...'abAB1éÉжЖ日本🚀"\\/<.- \n'.match(/[^]/gu)!),
    minLength: 1,
    maxLength: 30,
  });
  const texts = await fc.sample(word, 600);
  const spellings = [
    (json: string) => json,
    (json: string) => `\ufeff${json.replaceAll("\n", "\r\n")}`,
    (json: string) =>
      json
        .replace(
          /[^\0-\x7f]|</g,
          (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`,
        )
        .replaceAll("/", "\\/"),
  ];
  const dir = scratchDir();
  for (const [number, spell] of spellings.entries()) {
    // The filler spreads the prompts over many chunks of the index.
    const lines = jsonLines(CRAB_META, ...texts.flatMap((text) => exchange(`_${text}_`, "z".repeat(3000))));
    writeFileSync(join(dir, `crab_user_${number + 1}.jsonl`), spell(lines));
  }
  const services = [await openService([dir]), await indexed([dir])];
  const asShown = (text: string) => text.toLowerCase().replace(/\s+/g, " ");
  const part = fc
    .tuple(fc.constantFrom(...texts), fc.nat(20), fc.integer({ min: 2, max: 9 }))
    .map(([text, at, length]) =>
      Array.from(text)
        .slice(at, at + length)
        .join(""),
    );
  await fc.assert(
    fc.asyncProperty(
      part.filter((text) => text.trim().length > 1 && !/"(\s|$)/.test(text)),
      async (text) => {
        const loops = texts.flatMap((candidate, loop) =>
          asShown(candidate).includes(asShown(text)) ? loop : [],
        );
        const expected = [1, 2, 3]
          .flatMap((number) => loops.map((loop) => `crabtalk:crab_user_${number} ${loop}.0`))
          .sort((a, b) => (a < b ? -1 : 1));
        for (const service of services)
          expect(await placesOf(service, `"${text.toUpperCase()}"`)).toEqual(expected);
      },
    ),
    { numRuns: 60 },
  );
});

test("a title leads the hits while the search still runs, as it does at the end", async () => {
  const service = await openService([developerSessions()]);
  const { hits } = await service.ask("search", { query: "config", limit: 50 });
  const [early] = service.events.filter(({ type }) => type === "search-progress");
  expect(hits[0].kind).toBe("title");
  expect(early.hits).toEqual(hits);
});
