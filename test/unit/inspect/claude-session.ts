import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { log } from "../../support/logs/claude-code.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

/** Asks the service about a Claude Code session made of these lines. */
export async function sessionOf(...lines) {
  const dir = scratchDir();
  writeFileSync(join(dir, "session.jsonl"), jsonLines(...log(lines.flat(2))));
  const { ask } = await openService([dir]);
  return (method, input = {}) => ask(method, { key: "claude-code:session", ...input });
}
