import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { GOLDEN, scratchDir } from "./scratch.ts";

const FILE_NAME = "crab_user_2_fix-flaky-date-test.jsonl";

/** A scratch folder with one small crabtalk session, for tests in which any session will do. */
export function flakyDateSession() {
  const dir = scratchDir();
  const path = join(dir, FILE_NAME);
  copyFileSync(join(GOLDEN, "crabtalk/v0.0.20", FILE_NAME), path);
  return {
    dir,
    path,
    key: "crabtalk:crab_user_2",
    title: "Fix flaky date test",
    prompt: "The date test fails only on CI",
  };
}
