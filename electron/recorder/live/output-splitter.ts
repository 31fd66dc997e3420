import { MAX_LINE_BYTES } from "../../../shared/limits.ts";

const NEWLINE = 0x0a;
const OPEN_BRACE = 0x7b;
/** White space, and the bytes of a BOM. */
const LEADING = new Set([0x20, 0x09, 0x0d, 0xef, 0xbb, 0xbf]);

export type OutputPart =
  /** A whole line that starts like a JSON object. */
  | { kind: "json"; number: number; bytes: Buffer }
  /** Anything else, handed on without waiting for the line's end, since it may be a question to the user. */
  | { kind: "text"; number: number; bytes: Buffer; startsLine: boolean }
  | { kind: "overlong"; number: number };

/** Separates the lines that may be events from the rest of an agent's output. */
export class OutputSplitter {
  #number = 1;
  #state: "blank" | "json" | "text" | "overlong" = "blank";
  #held: Buffer[] = [];
  #heldBytes = 0;

  *push(chunk: Buffer): Generator<OutputPart> {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline + 1;
      yield* this.#extendLine(chunk.subarray(start, end));
      if (newline !== -1) yield* this.endLine();
      start = end;
    }
  }

  *endLine(): Generator<OutputPart> {
    const number = this.#number++;
    const bytes = this.#release();
    if (this.#state === "json") yield { kind: "json", number, bytes };
    else if (bytes.length > 0) yield { kind: "text", number, bytes, startsLine: false };
    this.#state = "blank";
  }

  *#extendLine(bytes: Buffer): Generator<OutputPart> {
    if (this.#state === "overlong") return;
    const wasBlank = this.#state === "blank";
    if (wasBlank) {
      const first = bytes.find((byte) => !LEADING.has(byte));
      if (first !== undefined && first !== NEWLINE) this.#state = first === OPEN_BRACE ? "json" : "text";
    }
    this.#held.push(bytes);
    this.#heldBytes += bytes.length;
    if (this.#state === "text") {
      yield { kind: "text", number: this.#number, bytes: this.#release(), startsLine: wasBlank };
    } else if (this.#heldBytes > MAX_LINE_BYTES) {
      this.#state = "overlong";
      this.#held = [];
      this.#heldBytes = 0;
      yield { kind: "overlong", number: this.#number };
    }
  }

  #release(): Buffer {
    const held = this.#held.splice(0);
    this.#heldBytes = 0;
    return held.length === 1 && held[0] ? held[0] : Buffer.concat(held);
  }
}
