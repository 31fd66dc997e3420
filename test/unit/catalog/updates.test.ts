import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";
import { CRAB_META, exchange } from "../../support/logs/crabtalk.ts";

test("a view that follows a session is sent only the loops that changed, with their last rows", async () => {
  const key = "crabtalk:crab_user_1";
  const path = writeLog(join(scratchDir(), "crab_user_1.jsonl"), CRAB_META, ...exchange("One"), {
    role: "user",
    content: "Two",
  });
  const { ask } = await openService([path]);
  const first = await ask("session", { key });
  expect(first).toMatchObject({ keptLoops: 0, loops: [{ letters: "pr" }, { letters: "p" }] });

  appendFileSync(path, jsonLines({ role: "assistant", content: "Late answer" }));
  const second = await ask("session", { key, since: first.revision });
  expect(second).toMatchObject({ keptLoops: 1, loops: [{ letters: "pr", status: "completed" }] });
  expect(second.tail.page.items.map((item) => item.text)).toEqual(["Two", "Late answer"]);

  // A caller that missed a revision gets everything.
  expect(await ask("session", { key, since: first.revision })).toMatchObject({
    keptLoops: 0,
    loops: { length: 2 },
  });
});
