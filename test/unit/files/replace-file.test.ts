import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { replaceFile } from "../../../electron/files/replace-file.ts";
import { scratchDir } from "../../support/scratch.ts";

test("a write clears what a dead process left since the last one, and not a living one's file", async () => {
  const folder = scratchDir();
  const write = () => replaceFile(join(folder, "saved"), (fd) => writeFileSync(fd, "text"));
  const [dead, living] = [spawnSync(process.execPath, ["--version"]).pid, process.ppid].map((pid) =>
    join(folder, `.loopscope-${pid}-ab.tmp`),
  );
  write();
  // Longer than a tick of the clock that stamps files.
  await sleep(30);
  for (const path of [dead, living]) writeFileSync(path, "");
  write();
  expect([existsSync(dead), existsSync(living)]).toEqual([false, true]);
});
