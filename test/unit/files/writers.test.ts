import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { assertNotGrowing, FileInUse } from "../../../electron/files/writers.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";

test("a session that has only just begun is watched until a slow writer's second line", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const path = writeLog(join(scratchDir(), "new.jsonl"), { line: 1 });
  vi.advanceTimersByTime(1000);
  const watching = assertNotGrowing(path);
  appendFileSync(path, '{"line":2}\n');
  await expect(watching).rejects.toThrow(FileInUse);
});
