import { readdirSync, type Stats } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { ProblemError } from "../../shared/problem.ts";
import { fileProblem } from "../files/file-errors.ts";
import { type BadLine, type LinePosition, readJsonLines, START } from "../files/json-lines.ts";
import { type LogBytes, openLog, uncompressedName } from "../files/log-bytes.ts";
import { type Stamp, stampOf } from "../files/stamp.ts";
import { type WrongFormat, wrongLogFormat } from "../files/wrong-format.ts";
import { fileSetStamp, isSameMainFile } from "./file-set.ts";
import { describeBadLine, type Outline, type OutlineItem, RAW_LINE, refTo } from "./outline.ts";
import { prefixChecksum } from "../files/prefix-checksum.ts";
import { LineRecogniser } from "./recognise-lines.ts";
import type { Formats, Reading, UnitReader } from "./store.ts";
import { whoseFile } from "./whose-file.ts";

type LineProgress = { recogniser: LineRecogniser; position: LinePosition; checksum: number };

const HEAD = { offsetBytes: 0, lengthBytes: 4096 };
const PEEK_BYTES = 512 * 1024;
const LOG_PEEK_BYTES = 16 * 1024 * 1024;
const REWRITE_PAUSE_MS = 50;
const MAX_REWRITE_WAITS = 10;
export const LOG_NAME = /\.(jsonl|ndjson)$/i;

export function fileStamp(path: string, formats: Formats[], stats?: Stats): Stamp {
  const others = formats.flatMap(({ lines }) => lines?.alsoReads?.(path) ?? []);
  return others.length > 0 ? fileSetStamp(path, others, stats) : stampOf(path, stats);
}

/** Reads a log, a document or a session's folder, and on later calls only what was appended to a log. */
export class FileReader implements UnitReader {
  readonly #path: string;
  #reading: Reading | null = null;
  #progress: LineProgress | null = null;
  readonly #formats: Formats[];
  readonly #oneAtATime = pLimit(1);

  constructor(path: string, formats: Formats[]) {
    this.#formats = formats;
    this.#path = path;
  }

  read(): Promise<Reading> {
    return this.#oneAtATime(() =>
      this.#readWhenWhole().catch((error: unknown) => {
        this.#reading = this.#progress = null;
        throw fileProblem("read", this.#path, error);
      }),
    );
  }

  /** A document that is rewritten in place is empty or torn for a moment, and is read again once it has changed. */
  async #readWhenWhole(): Promise<Reading> {
    if (!this.#path.endsWith(".json")) return this.#readChanges();
    for (let waits = 0; ; waits++) {
      const { version, modifiedMs } = stampOf(this.#path);
      const reading = this.#readChanges();
      const seemsWhole = await reading.then(
        ({ stamp }) => stamp.sizeBytes > 0,
        () => false,
      );
      if (seemsWhole || waits === MAX_REWRITE_WAITS) return reading;
      if (Math.abs(Date.now() - modifiedMs) < REWRITE_PAUSE_MS * MAX_REWRITE_WAITS)
        await sleep(REWRITE_PAUSE_MS);
      if (stampOf(this.#path).version === version) return reading;
    }
  }

  async #readChanges(): Promise<Reading> {
    const path = this.#path;
    const stamp = fileStamp(path, this.#formats);
    const before = this.#reading?.stamp;
    if (this.#reading && before?.version === stamp.version) return this.#reading;
    // Where only a file beside the log changed, the reader takes that in without reading the log again.
    const grewOrStayed = before && (before.sizeBytes < stamp.sizeBytes || isSameMainFile(before, stamp));
    if (before?.fileId !== stamp.fileId || !grewOrStayed) this.#progress = null;
    const [source, outlines] = stamp.isFolder ? readFolder(path, this.#formats) : await this.#readFile();
    const sourceName = outlines.length > 0 ? (source?.name ?? null) : null;
    const isLog = this.#progress?.recogniser.sawSharedLine === false;
    this.#reading = { id: path, path, stamp, sourceName, outlines, isLog };
    return this.#reading;
  }

  async #readFile(): Promise<[Formats | undefined, Outline[]]> {
    const path = this.#path;
    using log = openLog(path);
    if (this.#progress && !onlyGrew(log, this.#progress)) this.#progress = null;
    let wrong: WrongFormat | undefined;
    if (!this.#progress) {
      const headBytes = log.read(HEAD);
      const head = new TextDecoder().decode(headBytes);
      wrong = wrongLogFormat(headBytes);
      const ends = head + tailOfDocument(log, uncompressedName(path));
      const source = this.#formats.find((candidate) => candidate.document?.claims(ends, path));
      if (source?.document) return [source, source.document.read(path)];
      if (!LOG_NAME.test(path) && !/^\s*\{/.test(head)) {
        if (wrong) assertNotSessionIn(wrong, path, log, this.#formats);
        return [undefined, []];
      }
    }

    const recogniser = this.#progress?.recogniser ?? new LineRecogniser(path, this.#formats);
    const position = await readJsonLines(
      log,
      recogniser,
      this.#progress?.position ?? START,
      () => recogniser.gaveUp,
    );
    if (!recogniser.claimed) {
      if (wrong) assertNotSessionIn(wrong, path, log, this.#formats);
      else if (LOG_NAME.test(path)) assertNotBroken(path, recogniser, position.torn);
      return [undefined, []];
    }
    this.#progress = { recogniser, position, checksum: prefixChecksum(log, position.offsetBytes) };
    const outlines = recogniser.claimed.reader.outlines();
    const [main] = outlines;
    return [
      recogniser.claimed.source,
      main && position.torn ? outlines.with(0, withTornLine(main, position.torn)) : outlines,
    ];
  }
}

/** In another key order, the fields that tell whose document it is come after its messages. */
function tailOfDocument(log: LogBytes, path: string): string {
  if (!path.endsWith(".json") || log.sizeBytes <= HEAD.lengthBytes) return "";
  const offsetBytes = Math.max(HEAD.lengthBytes, log.sizeBytes - HEAD.lengthBytes);
  return log.read({ ...HEAD, offsetBytes }).toString();
}

function readFolder(path: string, formats: Formats[]): [Formats | undefined, Outline[]] {
  const names = readdirSync(path);
  const source = formats.find((candidate) => candidate.folder?.claims(names, path));
  return [source, source?.folder?.read(path) ?? []];
}

function onlyGrew(log: LogBytes, { position, checksum }: LineProgress): boolean {
  if (log.sizeBytes < position.offsetBytes || prefixChecksum(log, position.offsetBytes) !== checksum)
    return false;
  // A line that was taken as whole must not turn out to go on.
  return (
    !position.midLine ||
    /^\r?\n/.test(log.read({ offsetBytes: position.offsetBytes, lengthBytes: 2 }).toString())
  );
}

/** Other programs' JSON is often pretty-printed too, so in doubt only a file that is named as a log counts. */
function assertNotSessionIn(wrong: WrongFormat, path: string, log: LogBytes, formats: Formats[]): void {
  const isNamedAsLog = LOG_NAME.test(path);
  const start = log.read({ offsetBytes: 0, lengthBytes: isNamedAsLog ? LOG_PEEK_BYTES : PEEK_BYTES });
  const owner = whoseFile(start, path, HEAD.lengthBytes, formats);
  if (owner === "foreign" || (owner === "unclear" && !isNamedAsLog)) return;
  throw new ProblemError("unreadable", `Cannot read ${path}: ${wrong.cause}. ${wrong.remedy}`);
}

/** A log without one line of JSON may be a damaged session, so it is reported and not passed over. */
function assertNotBroken(path: string, recogniser: LineRecogniser, torn: BadLine | null): void {
  const bad = recogniser.sawNothing ? torn : recogniser.firstOfOnlyBadLines;
  if (bad) throw new ProblemError("unreadable", `${path} has no readable line. ${describeBadLine(bad)}`);
  if (recogniser.sawNothing) throw new ProblemError("unreadable", `${path} is empty.`);
}

/** Shows the torn line on a copy, because the reader will see the line itself once it is whole. */
function withTornLine(outline: Outline, torn: BadLine): Outline {
  const label = describeBadLine(torn);
  const item: OutlineItem = { kind: "unreadable", label, content: refTo(torn, RAW_LINE) };
  const last = outline.loops.at(-1);
  return {
    ...outline,
    ...(last
      ? { loops: outline.loops.with(-1, { ...last, items: [...last.items, item] }) }
      : { preamble: [...outline.preamble, item] }),
    faults: [...outline.faults, label],
    faultCount: outline.faultCount + 1,
    share: outline.share && {
      ...outline.share,
      version: `${outline.share.version}:${torn.offsetBytes}+${torn.lengthBytes}`,
    },
  };
}
