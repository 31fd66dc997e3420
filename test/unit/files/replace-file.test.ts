import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { replaceFile } from "../../../electron/files/replace-file.ts";
import { scratchDir } from "../../support/scratch.ts";

test("a run of writes searches its folder for a dead process's leftovers once, and later writes again", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const folder = scratchDir();
  const leftover = join(folder, `.loopscope-${spawnSync(process.execPath, ["--version"]).pid}-ab.tmp`);
  const survivesAWrite = () => {
    writeFileSync(leftover, "");
    replaceFile(join(folder, "saved"), (fd) => writeFileSync(fd, "text"));
    return existsSync(leftover);
  };
  expect([survivesAWrite(), survivesAWrite()]).toEqual([false, true]);
  vi.advanceTimersByTime(2000);
  expect(survivesAWrite()).toBe(false);
});
