import { randomUUID } from "node:crypto";
import { closeSync, existsSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ProblemError } from "../../../shared/problem.ts";
import { fileProblem } from "../../files/file-errors.ts";
import type { Host } from "../../files/host.ts";
import { asString, type JsonObject } from "../../files/json-value.ts";
import { tryLockFile } from "../../files/lock.ts";
import { privateDir } from "../../files/private-dir.ts";

// A journal is one line of ours, then the agent's lines exactly as they came. Its writer holds a lock
// that the system frees when the process dies.

const FORMAT_VERSION = 1;

export type RecordingOptions = { outDir: string; streamingEvents: boolean };

export function journalsDir(host: Host): string {
  return join(host.dataDir, "journals");
}

export function recordingsDir(host: Host): string {
  return join(host.dataDir, "recordings");
}

export function isJournalHeader(value: JsonObject): boolean {
  return typeof value.loopscope_journal === "number";
}

export function readJournalHeader(value: JsonObject, path: string): RecordingOptions {
  if (value.loopscope_journal !== FORMAT_VERSION) {
    throw new ProblemError("newer-version", `${path} was written by a newer Loopscope.`, "Update Loopscope.");
  }
  const outDir = asString(value.out_dir);
  if (!outDir) throw new ProblemError("unreadable", `${path} does not say where it is saved.`);
  return { outDir, streamingEvents: value.streaming_events === true };
}

export function writerLives(journalPath: string, host: Host): boolean {
  const path = writerLockPath(journalPath, host);
  if (!existsSync(path)) return false;
  using free = tryLockFile(path);
  return free === null;
}

/** After this, asking whether the writer lives touches no lock. */
export function forgetWriter(journalPath: string, host: Host): void {
  rmSync(writerLockPath(journalPath, host), { force: true });
}

/** Removes a journal that has been saved, or moves it to where it is kept and returns that path. */
export function retireJournal(path: string, host: Host, keep: boolean): string | null {
  const keptPath = keep ? join(privateDir(host.dataDir, "kept-journals"), basename(path)) : null;
  if (keptPath) renameSync(path, keptPath);
  else rmSync(path, { force: true });
  return keptPath;
}

export class JournalWriter implements Disposable {
  readonly path: string;
  sizeBytes = 0;
  readonly #fd: number;
  readonly #resources: DisposableStack;

  constructor(host: Host, { outDir, streamingEvents }: RecordingOptions) {
    // Names sort by age, so that journals are recovered in the order they were written.
    this.path = join(journalsDir(host), `${Date.now()}-${randomUUID()}.jsonl`);
    try {
      using resources = new DisposableStack();
      privateDir(journalsDir(host));
      privateDir(host.dataDir, "locks");
      resources.defer(() => forgetWriter(this.path, host));
      resources.use(tryLockFile(writerLockPath(this.path, host)));
      this.#fd = resources.adopt(openSync(this.path, "ax", 0o600), closeSync);
      const header = {
        loopscope_journal: FORMAT_VERSION,
        out_dir: outDir,
        streaming_events: streamingEvents,
      };
      this.append([Buffer.from(`${JSON.stringify(header)}\n`)]);
      this.#resources = resources.move();
    } catch (error) {
      throw fileProblem("write", this.path, error);
    }
  }

  /** Each line has its line end, except perhaps the agent's very last. */
  append(lines: Buffer[]): void {
    const bytes = Buffer.concat(lines);
    try {
      writeFileSync(this.#fd, bytes);
    } catch (error) {
      throw fileProblem("write", this.path, error);
    }
    this.sizeBytes += bytes.length;
  }

  [Symbol.dispose](): void {
    this.#resources.dispose();
  }
}

function writerLockPath(journalPath: string, host: Host): string {
  return join(host.dataDir, "locks", `${basename(journalPath, ".jsonl")}.writer`);
}
