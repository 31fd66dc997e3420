import { spellingsOf } from "../../../shared/search/matcher.ts";
import type { ByteRange, LogBytes } from "../../files/log-bytes.ts";
import { prefixPrint } from "../reading/prefix-print.ts";
import { caseFolding } from "./fold-case.ts";

/**
 * A file's search index: for each chunk of its text, a Bloom filter of the four-letter runs inside its words.
 * It can rule a chunk out for any part of a word, and it holds no text.
 */
export type Sieve = {
  path: string;
  stamp: string;
  inode: number;
  coveredBytes: number;
  print: number;
  /** For each chunk: where it ends (float64), its filter's length (uint16), and the filter. */
  chunks: Uint8Array;
};

const CHUNK_HEADER_BYTES = 10;
const FULL_FILTER_BYTES = 8192;
const SMALLEST_FILTER_BYTES = 16;
const MAX_FILL = 0.5;
const GRAM_BYTES = 4;

let wordUnits: Uint16Array | undefined;

/** Folded units, with 0 for the ASCII characters that separate words. */
function unitsOfWords(): Uint16Array {
  wordUnits ??= caseFolding().map((unit) =>
    unit >= 0x80 || /[0-9A-Z]/.test(String.fromCharCode(unit)) ? unit : 0,
  );
  return wordUnits;
}

/** Calls back with a hash of each gram. Beyond ASCII a letter counts twice, so two Chinese ones make a gram. */
function eachGram(text: string, visit: (hash: number) => void): void {
  const units = unitsOfWords();
  let gram = 0;
  let runBytes = 0;
  for (let index = 0; index < text.length; index++) {
    const unit = units[text.charCodeAt(index)] ?? 0;
    const width = unit < 0x80 ? 1 : 2;
    gram = (gram << (8 * width)) | unit;
    runBytes = unit === 0 ? 0 : runBytes + width;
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
    eachGram(text, this.#set);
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

/** For each term, the grams of each of its spellings. */
export type Probe = number[][][];

export function probeOf(terms: string[]): Probe {
  return terms.map((term) =>
    spellingsOf(term).map((spelling) => {
      const hashes: number[] = [];
      eachGram(spelling, (hash) => hashes.push(hash));
      return hashes;
    }),
  );
}

export function* chunksOf({
  chunks,
}: Sieve): Generator<{ at: number; range: ByteRange; filter: Uint8Array }> {
  const view = new DataView(chunks.buffer, chunks.byteOffset, chunks.byteLength);
  for (let at = 0, offsetBytes = 0; at + CHUNK_HEADER_BYTES <= chunks.length;) {
    const endBytes = view.getFloat64(at, true);
    const next = at + CHUNK_HEADER_BYTES + view.getUint16(at + 8, true);
    yield {
      at,
      range: { offsetBytes, lengthBytes: endBytes - offsetBytes },
      filter: chunks.subarray(at + CHUNK_HEADER_BYTES, next),
    };
    [at, offsetBytes] = [next, endBytes];
  }
}

/** The ranges that may hold every term. */
export function candidateRanges(sieve: Sieve, probe: Probe): ByteRange[] {
  const ranges: ByteRange[] = [];
  for (const { range, filter } of chunksOf(sieve)) {
    const mask = filter.length * 8 - 1;
    const has = (bit: number): boolean => ((filter[(bit & mask) >>> 3] ?? 0) & (1 << (bit & 7))) !== 0;
    const mayHold = (hashes: number[]): boolean => hashes.every((hash) => has(hash) && has(hash >>> 16));
    if (probe.every((spellings) => spellings.some(mayHold))) ranges.push(range);
  }
  return ranges;
}

/** Whether a sieve of an earlier state of the file still describes its first bytes. */
export function coversStartOf(sieve: Sieve, log: LogBytes, inode: number): boolean {
  const grew = sieve.inode === inode && sieve.coveredBytes > 0 && sieve.coveredBytes < log.sizeBytes;
  return grew && prefixPrint(log, sieve.coveredBytes) === sieve.print;
}
