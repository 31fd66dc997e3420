import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { lock, tryLockFile } from "../../../electron/files/lock.ts";
import { scratchDir } from "../../support/scratch.ts";

const filesIn = (dataDir: string) => readdirSync(join(dataDir, "locks")).sort();

test("locks leave no file behind, and one that is held keeps its own", async () => {
  const dataDir = scratchDir();
  {
    using _outer = await lock(dataDir, "outer");
    for (let index = 0; index < 20; index++) (await lock(dataDir, `inner ${index}`))[Symbol.dispose]();
    const [outer, ...others] = filesIn(dataDir);
    expect(others).toEqual(["guard"]);
    expect(tryLockFile(join(dataDir, "locks", outer))).toBeNull();
  }
  expect(filesIn(dataDir)).toEqual(["guard"]);
});

test("the files of dead holders go too, and those of other kinds of lock stay", async () => {
  const dataDir = scratchDir();
  mkdirSync(join(dataDir, "locks"));
  for (const name of ["0".repeat(24), "a".repeat(24), "journal.writer"])
    writeFileSync(join(dataDir, "locks", name), "");
  (await lock(dataDir, "any"))[Symbol.dispose]();
  expect(filesIn(dataDir)).toEqual(["guard", "journal.writer"]);
});

test("processes never hold one lock together, while its file comes and goes", async () => {
  const dataDir = scratchDir();
  const script = `import { appendFileSync } from "node:fs";
    import { setTimeout as sleep } from "node:timers/promises";
    import { lock } from "${new URL("../../../electron/files/lock.ts", import.meta.url).href}";
    const [, dataDir] = process.argv;
    for (let i = 0; i < 50; i++) {
      (await lock(dataDir, "own " + process.pid))[Symbol.dispose]();
      using _held = await lock(dataDir, "shared");
      appendFileSync(dataDir + "/turns", "(");
      await sleep(1);
      appendFileSync(dataDir + "/turns", ")");
    }`;
  await Promise.all(
    [1, 2, 3].map(() =>
      promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, dataDir]),
    ),
  );
  expect(readFileSync(join(dataDir, "turns"), "utf8")).toBe("()".repeat(150));
});
