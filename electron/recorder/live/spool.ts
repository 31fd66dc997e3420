import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileProblem } from "../../files/file-errors.ts";
import { privateDir } from "../../files/private-dir.ts";
import type { Pieces } from "../../phi-format/session-text.ts";
import { BATCH_BYTES, inBatches } from "../../phi-format/write-pieces.ts";

const MAX_MEMORY_BYTES = 256 * 1024 * 1024;

type SpoolFile = { fd: number; sizeBytes: number };
type Extent = { fd: number; offsetBytes: number; lengthBytes: number };

/** Some of a spool's text. It is in memory only if no folder took it. */
export type Spooled = Extent | Buffer;

/**
 * Holds text on disk instead of in memory, in the first of its folders that works. The files have no name,
 * so they go with the process.
 */
export class Spool implements Disposable {
  readonly #folders: string[];
  readonly #resources = new DisposableStack();
  #file: SpoolFile | null = null;
  #failure: Error | undefined;
  #memoryBytes = 0;

  constructor(folders: string[]) {
    this.#folders = [...folders];
  }

  /** Text that is in the spool already is not copied. */
  add(pieces: Iterable<string | Spooled>): Spooled[] {
    const parts: Spooled[] = [];
    for (const piece of inBatches(pieces)) {
      const part = Buffer.isBuffer(piece) ? this.#store(piece) : piece;
      const last = parts.at(-1);
      const both = last && joined(last, part);
      if (both) parts[parts.length - 1] = both;
      else parts.push(part);
    }
    return parts;
  }

  *read(parts: Spooled[]): Pieces {
    for (const part of parts) {
      if (Buffer.isBuffer(part)) yield part;
      else yield* readExtent(part);
    }
  }

  #store(bytes: Buffer): Spooled {
    for (let folder; (folder = this.#folders[0]) !== undefined; this.#folders.shift()) {
      try {
        const file = (this.#file ??= this.#create(folder));
        writeFileSync(file.fd, bytes);
        file.sizeBytes += bytes.length;
        return { fd: file.fd, offsetBytes: file.sizeBytes - bytes.length, lengthBytes: bytes.length };
      } catch (error) {
        this.#failure ??= fileProblem("write", folder, error);
        this.#file = null;
      }
    }
    // Running out of memory would end the process, and with it the agent's pipe.
    this.#memoryBytes += bytes.length;
    if (this.#failure && this.#memoryBytes > MAX_MEMORY_BYTES) throw this.#failure;
    return Buffer.from(bytes);
  }

  #create(folder: string): SpoolFile {
    const path = join(privateDir(folder), `${randomUUID()}.spool`);
    const fd = this.#resources.adopt(openSync(path, "wx+", 0o600), closeSync);
    rmSync(path);
    return { fd, sizeBytes: 0 };
  }

  [Symbol.dispose](): void {
    this.#resources.dispose();
  }
}

function joined(first: Spooled, second: Spooled): Extent | null {
  if (Buffer.isBuffer(first) || Buffer.isBuffer(second)) return null;
  const follows = first.fd === second.fd && first.offsetBytes + first.lengthBytes === second.offsetBytes;
  return follows ? { ...first, lengthBytes: first.lengthBytes + second.lengthBytes } : null;
}

function* readExtent({ fd, offsetBytes, lengthBytes }: Extent): Pieces {
  const buffer = Buffer.allocUnsafe(Math.min(BATCH_BYTES, lengthBytes));
  for (let done = 0; done < lengthBytes; done += buffer.length) {
    const length = Math.min(buffer.length, lengthBytes - done);
    yield buffer.subarray(0, readSync(fd, buffer, 0, length, offsetBytes + done));
  }
}
