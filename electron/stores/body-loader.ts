import { dirname, join } from "node:path";
import { MAX_LINE_BYTES } from "../../shared/limits.ts";
import type { Body } from "../../shared/model/item.ts";
import { asObject, parseJsonOrUndefined } from "../files/json-value.ts";
import { type ByteRange, type LogBytes, openLog } from "../files/log-bytes.ts";
import { readSideText } from "./side-file.ts";
import { type Content, type InlineBody, isLineRef, RAW_LINE } from "./outline.ts";
import type { Formats } from "./store.ts";

const OVERLONG_PREVIEW_BYTES = 2000;

// A line is decoded as soon as it is read, and a fresh buffer for each costs as much as the reading.
const lineBuffer = Buffer.allocUnsafeSlow(256 * 1024);

/** A wrapper implements this and inherits nothing, so it cannot leave a way to the text unwrapped. */
export type BodyLoader = Disposable & {
  body(content: Content): Body;
  /** The JSON behind a body that no line holds. */
  raw(content: InlineBody): unknown;
  lineText(range: ByteRange): string;
};

/** Reads items' contents from their file. */
export class LogBodies implements BodyLoader {
  readonly #path: string;
  readonly #source: Formats;
  #log: LogBytes | null = null;
  #lastLine: { offsetBytes: number; bodies: Body[] } | null = null;

  constructor(path: string, source: Formats) {
    this.#path = path;
    this.#source = source;
  }

  body(content: Content): Body {
    if (!isLineRef(content)) return content;
    if (content.part === RAW_LINE) return { text: this.lineText(content) };
    const whole = content.file && readSideText(join(dirname(this.#path), content.file));
    if (whole) return { text: whole };
    if (this.#lastLine?.offsetBytes !== content.offsetBytes) {
      const value = asObject(parseJsonOrUndefined(this.lineText(content)));
      const bodies = this.#source.lines?.bodies(value, this.#path) ?? [];
      this.#lastLine = { offsetBytes: content.offsetBytes, bodies };
    }
    // Missing only if the file was replaced a moment ago, and then a new outline is on its way.
    return this.#lastLine.bodies[content.part] ?? { text: "" };
  }

  raw(content: InlineBody): unknown {
    return content.raw;
  }

  lineText({ offsetBytes, lengthBytes }: ByteRange): string {
    this.#log ??= openLog(this.#path);
    const shownBytes = lengthBytes > MAX_LINE_BYTES ? OVERLONG_PREVIEW_BYTES : lengthBytes;
    return this.#log.read({ offsetBytes, lengthBytes: shownBytes }, lineBuffer).toString();
  }

  [Symbol.dispose](): void {
    this.#log?.[Symbol.dispose]();
  }
}
