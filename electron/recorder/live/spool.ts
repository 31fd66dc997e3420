import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { privateDir } from "../../files/private-dir.ts";
import type { Pieces } from "../storage/session-text.ts";
import { writePieces } from "../storage/write-pieces.ts";

/** Holds text on disk instead of in memory. The file has no name, so it goes with the process. */
export class Spool implements Disposable {
  readonly #fd: number;
  #sizeBytes = 0;

  constructor(dataDir: string) {
    const path = join(privateDir(dataDir), `${randomUUID()}.spool`);
    this.#fd = openSync(path, "wx+", 0o600);
    rmSync(path);
  }

  /** Returns the function that reads the text back. */
  add(pieces: Pieces): () => Pieces {
    const offsetBytes = this.#sizeBytes;
    const lengthBytes = writePieces(this.#fd, pieces);
    this.#sizeBytes += lengthBytes;
    return this.#read.bind(this, offsetBytes, lengthBytes);
  }

  *#read(offsetBytes: number, lengthBytes: number): Pieces {
    const bytes = Buffer.allocUnsafe(lengthBytes);
    yield bytes.subarray(0, readSync(this.#fd, bytes, 0, lengthBytes, offsetBytes));
  }

  [Symbol.dispose](): void {
    closeSync(this.#fd);
  }
}
