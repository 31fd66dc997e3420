import { readlinkSync } from "node:fs";
import { join } from "node:path";
import { ifPossible } from "../../files/file-errors.ts";
import { asNumber, asString, type JsonObject } from "../../files/json-value.ts";
import { processStat } from "../../files/processes.ts";
import { namesIn, readSideObject, sideFileReader } from "../../stores/side-file.ts";
import type { Liveness, SessionPlace } from "../source.ts";
import { isLiveProcess } from "../transcript/live-process.ts";
import { parentIdOfFile, processFolder } from "./layout.ts";

const PROCESS_FILE = /^\d+\.json$/;

type ProcessRecord = JsonObject & { path: string };

const readTrimmed = sideFileReader((text) => text.trim());

/** Each running Claude Code keeps a file that names its session. A kill leaves the file behind. */
export function livenessOf({ path, header, host }: SessionPlace): Liveness {
  const records = processRecords(path);
  if (!records) return { state: "unknown" };
  const sessionId = header.parent ? (parentIdOfFile(path) ?? header.parent.id) : header.id;
  const claims = records.filter(
    (record) =>
      record.sessionId === sessionId &&
      // A sub-agent dies with its process, and reopening the parent does not bring it back.
      !(header.parent && (asNumber(record.startedAt) ?? 0) > (asNumber(header.own?.activeAt) ?? Infinity)),
  );
  const foreign = claims.find((record) => isForeign(record, host.platform));
  const writers = claims.filter(
    (record) => !isForeign(record, host.platform) && isAlive(record, host.platform),
  );
  const active = writers.find((record) => record.status === "waiting" || record.status === "busy");
  if (foreign && !active)
    return {
      state: "unknown",
      elsewhere: foreign.path,
      waitingFor: header.parent ? undefined : waitOf(foreign),
    };
  if (writers.length === 0) return { state: "closed" };
  if (header.parent) return { state: active ? "working" : "unknown" };
  if (active) return { state: "working", waitingFor: waitOf(active) };
  // Older versions name the session without saying what they are doing.
  return { state: writers.some((record) => record.status === undefined) ? "working" : "idle" };
}

function waitOf({ status, waitingFor }: JsonObject): string | undefined {
  return status === "waiting" ? (asString(waitingFor) ?? "input") : undefined;
}

function processRecords(logPath: string): ProcessRecord[] | undefined {
  const folder = processFolder(logPath);
  if (folder === undefined) return undefined;
  const paths = namesIn(folder)?.flatMap((name) => (PROCESS_FILE.test(name) ? join(folder, name) : []));
  return paths?.map((path) => ({ ...readSideObject(path), path }));
}

/** The pid is that of a container, WSL or another machine, and so proves nothing here. */
function isForeign({ pidDomain }: JsonObject, platform: NodeJS.Platform): boolean {
  if (typeof pidDomain !== "string") return false;
  if (platform !== "linux") return !pidDomain.startsWith(platform);
  const machineId = readTrimmed("/etc/machine-id") ?? "";
  return !ifPossible(() => pidDomain === `linux:${machineId}:${readlinkSync("/proc/self/ns/pid")}`);
}

/** Linux's own count of a process's start, where the file has it, is surer than the clock. */
function isAlive({ pid, procStart, startedAt }: JsonObject, platform: NodeJS.Platform): boolean {
  if (typeof pid !== "number") return false;
  const noted = platform === "linux" ? (asString(procStart) ?? asNumber(procStart)?.toString()) : undefined;
  if (noted === undefined) return isLiveProcess(pid, asNumber(startedAt) ?? Infinity, platform);
  return (processStat(pid)?.startTicks ?? noted) === noted && isLiveProcess(pid, Infinity, platform);
}
