import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { GOLDEN, jsonLines, scratchDir } from "../../support/scratch.ts";

/** A new folder with a copy of crabtalk's 0.0.20 files in `crabtalk/` and the named phi-core scenarios. */
export function goldenFolder(...scenarios: string[]) {
  const dir = scratchDir();
  cpSync(join(GOLDEN, "crabtalk/v0.0.20"), join(dir, "crabtalk"), { recursive: true });
  for (const name of scenarios)
    cpSync(join(GOLDEN, "phi-core", name, "sessions"), join(dir, name), { recursive: true });
  return dir;
}

export const exchange = (prompt: string, reply: string) => [
  { role: "user", content: prompt },
  { role: "assistant", content: reply },
];

export function writeCrabtalk(dir: string, seq: number, title: string, lines: unknown[]) {
  const path = join(dir, `crab_user_${seq}.jsonl`);
  const meta = {
    agent: "crab",
    created_by: "user",
    created_at: "2026-06-14T01:40:09+00:00",
    title,
    uptime_secs: 2,
  };
  writeFileSync(path, jsonLines(meta, ...lines));
  return path;
}

/** A Claude Code session under `home`, in the middle of a loop, whose writer is this very process. */
export function writeLiveClaude(
  home: string,
  prompt: string,
  state: { status: string; waitingFor?: string },
) {
  const sessionId = "5b0c1f52-7d0e-4c5e-9a53-0f6a1c2d3e4f";
  const line = { sessionId, cwd: "/code/shop", timestamp: new Date().toISOString(), version: "2.1.0" };
  const call = { type: "tool_use", id: "call-1", name: "Bash", input: { command: "./deploy.sh" } };
  const usage = { input_tokens: 1200, output_tokens: 340, cache_read_input_tokens: 56_000 };
  const message = {
    id: "m1",
    role: "assistant",
    model: "test-model",
    content: [call],
    stop_reason: "tool_use",
    usage,
  };
  const files = {
    [`sessions/${process.pid}.json`]: JSON.stringify({
      pid: process.pid,
      sessionId,
      cwd: line.cwd,
      ...state,
    }),
    [`projects/-code-shop/${sessionId}.jsonl`]: jsonLines(
      { ...line, type: "user", uuid: "u1", parentUuid: null, message: { role: "user", content: prompt } },
      { ...line, type: "assistant", uuid: "a1", parentUuid: "u1", message },
    ),
  };
  for (const [name, text] of Object.entries(files)) {
    const path = join(home, ".claude", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return sessionId;
}
