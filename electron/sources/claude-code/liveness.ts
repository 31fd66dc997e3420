import { readFileSync } from "node:fs";
import { join } from "node:path";
import { asNumber, asString, type JsonObject } from "../../files/json-value.ts";
import { processExists } from "../../files/processes.ts";
import { namesIn, readSideObject } from "../kit/side-file.ts";
import type { Liveness, SessionPlace } from "../source.ts";
import { parentIdOfFile, processFolder } from "./layout.ts";

const PROCESS_FILE = /^\d+\.json$/;
/** Field 22 of /proc/<pid>/stat, counted from the state, which follows the command's name. */
const START_TIME_FIELD = 19;

/** Each running Claude Code keeps a file that names its session. A kill leaves the file behind. */
export function livenessOf({ path, header, host }: SessionPlace): Liveness {
  const records = processRecords(path);
  if (!records) return { state: "unknown" };
  const sessionId = header.parent ? (parentIdOfFile(path) ?? header.parent.id) : header.id;
  const writers = records.filter(
    (record) =>
      record.sessionId === sessionId &&
      isAlive(record, host.platform) &&
      // A sub-agent dies with its process, and reopening the parent does not bring it back.
      !(header.parent && (asNumber(record.startedAt) ?? 0) > (asNumber(header.own?.activeAt) ?? Infinity)),
  );
  if (writers.length === 0) return { state: "closed" };
  const active = writers.find((record) => record.status === "waiting" || record.status === "busy");
  if (header.parent) return { state: active ? "working" : "unknown" };
  if (active?.status === "waiting")
    return { state: "working", waitingFor: asString(active.waitingFor) ?? "input" };
  // Older versions name the session without saying what they are doing.
  return { state: active || writers.some((record) => record.status === undefined) ? "working" : "idle" };
}

function processRecords(path: string): JsonObject[] | undefined {
  const folder = processFolder(path);
  if (folder === undefined) return undefined;
  const names = namesIn(folder)?.filter((name) => PROCESS_FILE.test(name));
  return names?.map((name) => readSideObject(join(folder, name)) ?? {});
}

function isAlive({ pid, procStart }: JsonObject, platform: NodeJS.Platform): boolean {
  if (typeof pid !== "number" || pid <= 0 || !processExists(pid)) return false;
  if (platform !== "linux") return true;
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    // Process ids are reused; the start time tells this process from a later one.
    const started = asString(procStart) ?? asNumber(procStart)?.toString();
    return fields[0] !== "Z" && (started === undefined || fields[START_TIME_FIELD] === started);
  } catch {
    // /proc can hide other users' processes, and the signal has shown that this one exists.
    return true;
  }
}
