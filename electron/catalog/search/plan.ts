import { ProblemError } from "../../../shared/problem.ts";
import { testerOf, wordsOf } from "../../../shared/search/matcher.ts";
import { type ByteRange, openLog } from "../../files/log-bytes.ts";
import type { Stamp } from "../../files/stamp.ts";
import type { Unit } from "../../stores/store.ts";
import type { UnitRecord } from "../reading/unit-record.ts";
import { beyondLinesOfAll } from "./passages.ts";
import type { SearchJob } from "./search-file.ts";
import {
  candidateRanges,
  chunksOf,
  coversStartOf,
  type Probe,
  probeOf,
  type BloomFilters,
} from "./bloom-filters.ts";

export type PlannedJob = SearchJob & { costBytes: number };

type Word = { word: string; isIn: (text: string) => boolean; probe: Probe };
/** What a line has to hold. With `byHeading`, the headings alone may hold every word. */
type Needs = { words: string[]; probe: Probe; byHeading: boolean };

/** Claude Code moves a result to a file of its own from some tens of kilobytes on. */
const USUAL_OUTPUT_BYTES = 100_000;

/** Decides which parts of each file can hold a query's terms. */
export class Planner {
  readonly #words: Word[];
  /** Most sessions have the same few headings. */
  readonly #needs = new Map<string, Needs>();

  constructor(terms: string[]) {
    this.#words = wordsOf(terms).map((word) => ({ word, isIn: testerOf([word]), probe: probeOf([word]) }));
  }

  /** Null if no part can. A file that is not read yet has no record, and is taken for a log. */
  plan(
    { id, path, sessionId, stamp }: Unit,
    record: UnitRecord | undefined,
    filters: BloomFilters | undefined,
  ): PlannedJob | null {
    const { headings, outputs, hasLooseText } = beyondLinesOfAll(record?.digests ?? []);
    const { words, probe, byHeading } = this.#needs.get(headings) ?? this.#findNeeds(headings);
    const isCurrent = filters?.version === stamp.version;
    const candidates = filters ? candidateRanges(filters, probe) : [];
    const isLog = (record?.isLog ?? true) && !stamp.isFolder && sessionId === undefined;
    const loose = isCurrent ? candidates.some((range) => range.lengthBytes === 0) : !isLog || hasLooseText;
    const inLines = candidates.filter((range) => range.lengthBytes > 0);
    const ranges = isCurrent || !isLog ? inLines : withUnindexedTail(path, stamp, filters, inLines);
    if (!byHeading && !loose && ranges.length + outputs.length === 0) return null;

    const rangeBytes = ranges.reduce(
      (sum, range) => sum + Math.min(range.lengthBytes, stamp.sizeBytes - range.offsetBytes),
      0,
    );
    return {
      unit: { id, path, sessionId, stamp },
      sourceName: record?.sourceName ?? null,
      words,
      ranges: isLog ? ranges : null,
      loose,
      byHeading,
      outputs,
      costBytes: (loose || byHeading ? stamp.sizeBytes : rangeBytes) + outputs.length * USUAL_OUTPUT_BYTES,
    };
  }

  /** A heading can supply a word that the item's line lacks. */
  #findNeeds(headings: string): Needs {
    const unheaded = this.#words.filter(({ isIn }) => !isIn(headings));
    const byHeading = unheaded.length === 0;
    const needed = byHeading ? this.#words : unheaded;
    const needs = {
      words: needed.map(({ word }) => word),
      probe: needed.flatMap(({ probe }) => probe),
      byHeading,
    };
    this.#needs.set(headings, needs);
    return needs;
  }

  /** Whether a search that took the file for a log, before it had this record, may have missed a hit. */
  needsRecord({ isLog, digests, sessionId }: UnitRecord): boolean {
    if (sessionId !== undefined) return false;
    const { headings, outputs, hasLooseText } = beyondLinesOfAll(digests);
    return !isLog || hasLooseText || outputs.length > 0 || this.#words.some(({ isIn }) => isIn(headings));
  }
}

function withUnindexedTail(
  path: string,
  stamp: Stamp,
  filters: BloomFilters | undefined,
  candidates: ByteRange[],
): ByteRange[] {
  // The last chunk may have ended in half a line.
  const tailBytes =
    filters && stillCovers(filters, path, stamp) ? (chunksOf(filters).at(-1)?.range.offsetBytes ?? 0) : 0;
  return [
    ...candidates.filter((range) => range.offsetBytes < tailBytes),
    { offsetBytes: tailBytes, lengthBytes: Infinity },
  ];
}

function stillCovers(filters: BloomFilters, path: string, stamp: Stamp): boolean {
  try {
    using log = openLog(path);
    return coversStartOf(filters, log, stamp.fileId);
  } catch (error) {
    if (error instanceof ProblemError) return false;
    throw error;
  }
}
