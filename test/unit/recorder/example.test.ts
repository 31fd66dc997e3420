import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { goldenEvents, goldenFiles } from "../../support/phi-events.ts";
import { scratchDir, scratchEnv } from "../../support/scratch.ts";

const DOCS = join(import.meta.dirname, "../../../docs");
const LIBRARY = new URL("../../../electron/recorder/index.ts", import.meta.url);

test("the manual's example saves a file of events", () => {
  const example = /```ts\n([^]*?)```/.exec(readFileSync(join(DOCS, "recording.md"), "utf8"))![1]!;
  const dir = scratchDir();
  const script = join(dir, "record-session.mts");
  writeFileSync(script, example.replace("loopscope/recorder", LIBRARY.href));
  const printed = execFileSync(process.execPath, [script, goldenEvents("huge-numbers"), dir], {
    env: scratchEnv(),
  });
  const golden = goldenFiles("huge-numbers")[0]!;
  const saved = join(dir, basename(golden));
  expect(printed.toString()).toBe(`${saved}: Completed\n`);
  expect(readFileSync(saved, "utf8")).toBe(readFileSync(golden, "utf8"));
});
