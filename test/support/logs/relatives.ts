import { join } from "node:path";
import { hostOf } from "../../../electron/files/host.ts";
import { desktopFolders } from "../../../electron/sources/claude-code/desktop.ts";
import { writeLog } from "../scratch.ts";
import * as claude from "./claude-code.ts";
import * as pi from "./pi.ts";

export const claudeLog = (prompt: string) => claude.log(claude.user(prompt), claude.answer("Done."));

export const piLines = (id: string, ...entries) => pi.log(...entries).with(0, { ...pi.header, id });

/** Where Claude Desktop keeps one organisation's sessions of a kind. */
export const desktopFolder = (home: string, kind) =>
  join(desktopFolders(hostOf(process.platform, {}, home), kind)[0], "account", "organisation");

/** Returns the session's own folder, and the paths of its record and log. */
export function writeCowork(home: string, id: string, lines: object[], facts = {}) {
  const folder = join(desktopFolder(home, "local-agent-mode-sessions"), `local_${id}`);
  const record = writeLog(`${folder}.json`, { cliSessionId: id, ...facts });
  return {
    folder,
    record,
    log: writeLog(join(folder, ".claude/projects/-sessions-vm", `${id}.jsonl`), ...lines),
  };
}

export const writeCodeRecord = (home: string, id: string, facts = {}) =>
  writeLog(join(desktopFolder(home, "claude-code-sessions"), `local_${id}.json`), {
    cliSessionId: id,
    ...facts,
  });

/** oh-my-pi's first line, which is always 256 bytes. */
export function titleLine(title: string) {
  const line = { type: "title", v: 1, title, pad: "" };
  return { ...line, pad: " ".repeat(255 - Buffer.byteLength(JSON.stringify(line))) };
}

export const delivered = (words: string) =>
  pi.assistant("stop", [pi.text(words)], { provider: "openclaw", model: "delivery-mirror" });
export const promptError = (error: string) => ({
  type: "custom",
  customType: "openclaw:prompt-error",
  data: { error },
});

export const openClawLog = piLines(
  "claw",
  { type: "custom", customType: "model-snapshot" },
  pi.user(
    'System: hello\n\nSender (untrusted metadata):\n```json\n{ "id": 7 }\n```\n\n[Wed 2026-02-18 11:21 GMT+1] Water the figs',
  ),
  pi.assistant("aborted"),
  delivered("Watering."),
  pi.user("Again"),
  pi.call("c1"),
  pi.result("c1"),
  promptError("request timed out"),
  pi.assistant("aborted"),
  { type: "reset" },
  pi.user("Anew"),
  pi.answer("Done."),
);

export const ohMyPiLog = [
  titleLine("Figs"),
  ...piLines(
    "omp",
    { type: "session_init", systemPrompt: "Be brief." },
    pi.user("Forgotten"),
    pi.answer("Yes."),
    { type: "reset_boundary" },
    pi.user([
      pi.text("Look"),
      { type: "image", mimeType: "image/png", data: `blob:sha256:${"a".repeat(64)}` },
    ]),
    { type: "model_change", model: "maker/model-b" },
    pi.answer("A fig."),
    { type: "model_usage", model: "model-b", usage: pi.usage(7) },
    { type: "title_change", title: "Earlier" },
  ),
];
