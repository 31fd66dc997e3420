import { foldCase } from "../../../shared/search/fold-case.ts";
import { spellingsOf } from "../../../shared/search/matcher.ts";
import type { ByteRange, LogBytes } from "../../files/log-bytes.ts";
import { prefixChecksum } from "../../files/prefix-checksum.ts";
import { MARKS } from "./markdown-guess.ts";

/**
 * A unit's search index: for each chunk of its text, a Bloom filter of the four-letter runs inside its words.
 * It can rule a chunk out for any part of a word, and it holds no text.
 */
export type BloomFilters = {
  /** The unit's. */
  version: string;
  fileId: string;
  coveredBytes: number;
  checksum: number;
  /**
   * For each chunk: where it ends (float64), its filter's length (uint16), and the filter. Text that no
   * range of bytes holds comes first, in chunks that end at 0.
   */
  chunks: Uint8Array;
};

export type UnitFilters = BloomFilters & { id: string; path: string };

const CHUNK_HEADER_BYTES = 10;
const FULL_FILTER_BYTES = 8192;
const SMALLEST_FILTER_BYTES = 16;
const MAX_FILL = 0.5;
const GRAM_BYTES = 4;

const [BREAK, LETTER, MARK] = [0, 1, 2];
const ASCII_ROLES = Uint8Array.from({ length: 0x80 }, (_, unit) => {
  const character = String.fromCharCode(unit);
  return /[0-9A-Z]/.test(character) ? LETTER : MARKS.includes(character) ? MARK : BREAK;
});

/**
 * Calls back with a hash of each gram of a folded text. Beyond ASCII a letter counts twice, so two Chinese
 * ones make a gram. Markdown's marks do not end a word, since they may not be shown.
 */
function eachGram(text: string, visit: (hash: number) => void): void {
  let gram = 0;
  let runBytes = 0;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    const role = unit < 0x80 ? ASCII_ROLES[unit] : LETTER;
    if (role === MARK) continue;
    const width = unit < 0x80 ? 1 : 2;
    gram = (gram << (8 * width)) | unit;
    runBytes = role === BREAK ? 0 : runBytes + width;
    if (runBytes < GRAM_BYTES) continue;
    const mixed = Math.imul(gram ^ (gram >>> 15), 0x85ebca6b);
    const hash = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    visit(hash ^ (hash >>> 16));
  }
}

export class ChunkBuilder {
  chars = 0;
  /** A byte a bit while building, which is faster to set. */
  readonly #bits = new Uint8Array(FULL_FILTER_BYTES * 8);
  readonly #set = (hash: number): void => {
    this.#bits[hash & 0xffff] = this.#bits[hash >>> 16] = 1;
  };

  add(text: string): void {
    this.chars += text.length;
    eachGram(foldCase(text), this.#set);
  }

  /** Ends the chunk and starts the next. */
  finish(endBytes: number): Buffer {
    let filter: Uint8Array = new Uint8Array(FULL_FILTER_BYTES);
    for (let bit = 0; bit < this.#bits.length; bit++) {
      if (this.#bits[bit]) filter[bit >>> 3] = (filter[bit >>> 3] ?? 0) | (1 << (bit & 7));
    }
    for (
      let half = halved(filter);
      half.length >= SMALLEST_FILTER_BYTES && fillOf(half) <= MAX_FILL;
      half = halved(half)
    ) {
      filter = half;
    }
    const header = Buffer.alloc(CHUNK_HEADER_BYTES);
    header.writeUInt16LE(filter.length, header.writeDoubleLE(endBytes));
    this.#bits.fill(0);
    this.chars = 0;
    return Buffer.concat([header, filter]);
  }
}

function halved(filter: Uint8Array): Uint8Array {
  const half = filter.slice(0, filter.length / 2);
  for (let index = 0; index < half.length; index++)
    half[index] = (half[index] ?? 0) | (filter[half.length + index] ?? 0);
  return half;
}

function fillOf(filter: Uint8Array): number {
  let ones = 0;
  for (let index = 0; index < filter.length; index++)
    for (let rest = filter[index] ?? 0; rest; rest &= rest - 1) ones++;
  return ones / (filter.length * 8);
}

/** For each word, the grams of each of its spellings. */
export type Probe = number[][][];

export function probeOf(words: string[]): Probe {
  return words.map((word) =>
    spellingsOf(word).map((spelling) => {
      const hashes: number[] = [];
      eachGram(spelling, (hash) => hashes.push(hash));
      return hashes;
    }),
  );
}

/** `at` and `end` are positions in `chunks`. */
type Chunk = { at: number; end: number; range: ByteRange };

export function chunksOf({ chunks }: BloomFilters): Chunk[] {
  const view = new DataView(chunks.buffer, chunks.byteOffset, chunks.byteLength);
  const found: Chunk[] = [];
  for (let at = 0, offsetBytes = 0; at + CHUNK_HEADER_BYTES <= chunks.length;) {
    const endBytes = view.getFloat64(at, true);
    const end = at + CHUNK_HEADER_BYTES + view.getUint16(at + 8, true);
    found.push({ at, end, range: { offsetBytes, lengthBytes: endBytes - offsetBytes } });
    at = end;
    offsetBytes = endBytes;
  }
  return found;
}

/** The ranges that may hold every word. */
export function candidateRanges(filters: BloomFilters, probe: Probe): ByteRange[] {
  const { chunks } = filters;
  let [start, mask] = [0, 0];
  const has = (bit: number): boolean =>
    ((chunks[start + ((bit & mask) >>> 3)] ?? 0) & (1 << (bit & 7))) !== 0;
  const hasGram = (hash: number): boolean => has(hash) && has(hash >>> 16);
  const hasSpelling = (hashes: number[]): boolean => hashes.every(hasGram);
  const hasWord = (spellings: number[][]): boolean => spellings.some(hasSpelling);
  const ranges: ByteRange[] = [];
  for (const { at, end, range } of chunksOf(filters)) {
    start = at + CHUNK_HEADER_BYTES;
    mask = (end - start) * 8 - 1;
    if (probe.every(hasWord)) ranges.push(range);
  }
  return ranges;
}

/** Whether the filters of an earlier state of the file still describe its first bytes. */
export function coversStartOf(filters: BloomFilters, log: LogBytes, fileId: string): boolean {
  const grew = filters.fileId === fileId && filters.coveredBytes > 0 && filters.coveredBytes < log.sizeBytes;
  return grew && prefixChecksum(log, filters.coveredBytes) === filters.checksum;
}
