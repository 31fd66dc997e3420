import assert from "node:assert/strict";
import { appendFileSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as fc from "fast-check";
import { LogBodies } from "../../electron/stores/body-loader.ts";
import { FileReader } from "../../electron/stores/file-reader.ts";
import { causeOf } from "../../electron/catalog/session/verdict.ts";
import { hostOf } from "../../electron/files/host.ts";
import { PACKAGE_ROOT } from "../../electron/files/package-root.ts";
import { sourceNamed, SOURCES } from "../../electron/sources/registry.ts";
import { PREAMBLE } from "../../shared/model/item.ts";
import { ProblemError } from "../../shared/problem.ts";
import { age } from "../support/editing.ts";
import * as claudeCode from "../support/logs/claude-code.ts";
import * as codex from "../support/logs/codex.ts";
import * as cline from "../support/logs/cline.ts";
import * as copilot from "../support/logs/copilot-cli.ts";
import * as cursor from "../support/logs/cursor.ts";
import * as gemini from "../support/logs/gemini-cli.ts";
import * as pi from "../support/logs/pi.ts";
import * as qwen from "../support/logs/qwen-code.ts";
import { ohMyPiLog, openClawLog } from "../support/logs/relatives.ts";
import * as vscode from "../support/logs/vscode-chat.ts";
import { GOLDEN, scratchDir } from "../support/scratch.ts";
import { mutated } from "./mutate.ts";

const MAX_SEED_BYTES = 60_000;

const own = (lines, name = "session.jsonl") => [{ name, lines: lines.map((line) => JSON.stringify(line)) }];

const golden = (pattern, root = GOLDEN) =>
  globSync(join(root, pattern))
    .sort()
    .filter((path) => statSync(path).size < MAX_SEED_BYTES)
    .map((path) => {
      const text = readFileSync(path, "utf8");
      return { name: basename(path), lines: path.endsWith(".json") ? [text] : text.trimEnd().split("\n") };
    });

export const SEED_FILES = {
  crabtalk: golden("crabtalk/v0.0.{18,20}/*.jsonl"),
  "phi-core": [...golden("phi-core/*/events.jsonl"), ...golden("phi-core/*/sessions/*.json")],
  "claude-code": own(claudeCode.busyLog),
  codex: own(codex.busyLog),
  pi: [pi.busyLog, openClawLog, ohMyPiLog].flatMap((lines) => own(lines)),
  "gemini-cli": [
    ...own(gemini.busyLog),
    ...own(
      [
        gemini.documentOf(
          "a",
          gemini.busyLog.filter(({ type }) => type),
        ),
      ],
      "session.json",
    ),
  ],
  "qwen-code": own(qwen.busyLog),
  opencode: golden("demo/opencode/*.json", PACKAGE_ROOT),
  "copilot-cli": own(copilot.busyLog, "events.jsonl"),
  cline: [...own([cline.busySession], "s.messages.json"), ...own([cline.busyTask], "task.json")],
  "vscode-chat": [...own(vscode.busyLog), ...own([vscode.busyDocument], "chat.json")],
  cursor: [...own(cursor.busyLog), ...own([cursor.busyChat], "chat.json")],
};

/** Reads damaged files of one source, and returns how many of them still held a session. */
export async function fuzzReader(sourceName: string, numRuns: number, seed: number) {
  const folder = scratchDir();
  const files = fc
    .constantFrom(...SEED_FILES[sourceName])
    .chain(({ name, lines }) => fc.tuple(fc.constant(name), mutated(lines)));
  let opened = 0;
  const survives = fc.asyncProperty(files, fc.nat(), async ([name, lines], cut) => {
    const path = join(folder, name);
    const bytes = Buffer.from(`${lines.join("\n")}\n`);
    const follower = new FileReader(path, SOURCES);
    writeFileSync(path, bytes.subarray(0, cut % bytes.length));
    age(path);
    await orRefusal(follower.read());
    appendFileSync(path, bytes.subarray(cut % bytes.length));
    age(path);

    const reading = await orRefusal(new FileReader(path, SOURCES).read());
    assert.deepEqual(
      asStored(await orRefusal(follower.read())),
      asStored(reading),
      "pieces differ from the whole",
    );
    if (!reading?.sourceName) return;
    opened++;
    const source = sourceNamed(reading.sourceName);
    using bodies = new LogBodies(path, source);
    for (const outline of reading.outlines) {
      checkOutline(outline, bodies);
      const place = { path, header: outline.header, host: hostOf(process.platform, {}, folder) };
      source.side?.apply(place);
      source.liveness?.(place);
      await orRefusal(source.context(place));
    }
  });
  await fc.assert(survives, { numRuns, seed }).finally(() => rmSync(folder, { recursive: true }));
  return opened;
}

const asStored = (reading) => JSON.parse(JSON.stringify(reading?.outlines ?? null));

/** A clear refusal is fine. A bug that was merely wrapped in one is not. */
async function orRefusal(work) {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof ProblemError) || error.stack.includes("at fileProblem")) throw error;
    return null;
  }
}

function checkOutline({ header, preamble, loops, contextStart, otherTurns }, bodies) {
  assert.equal(typeof header.id, "string");
  for (const field of [header.title, header.project, header.agent])
    assert(field === null || typeof field === "string");
  const startsIn = contextStart?.loop === PREAMBLE ? preamble : loops[contextStart?.loop]?.items;
  assert(!contextStart || contextStart.item <= startsIn?.length, "the context starts nowhere");

  for (const [index, loop] of loops.entries()) {
    assert.equal(typeof loop.id, "string");
    assert(!loop.from || (loop.from.loop !== index && loops[loop.from.loop]), "a loop comes from nowhere");
    const evidence = causeOf(loop)?.item ?? null;
    assert(evidence === null || loop.items[evidence], "a cause points at no item");
  }
  for (const turn of [...otherTurns, ...loops.flatMap((loop) => loop.turns)])
    assert(Object.values(turn.tokens ?? {}).every(Number.isFinite), "a token count is no number");
  for (const item of [...preamble, ...loops.flatMap((loop) => loop.items)]) {
    assert(item.at === undefined || Number.isFinite(item.at), "a time is no number");
    assert(item.label === undefined || typeof item.label === "string", "a label is no text");
    for (const content of [item.content, item.result].filter(Boolean))
      assert.equal(typeof bodies.body(content).text, "string");
  }
}
