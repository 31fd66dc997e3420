import type { Splice } from "../../editing.ts";
import type { MetaLine } from "../meta.ts";

const TOKEN = /"(?:[^"\\]|\\.)*"|[{}[\]:,]|[^\s"{}[\]:,]+/g;

type Span = { start: number; end: number };

/** Changes fields of a meta line and leaves each other byte of it alone. */
export function metaSplices(line: MetaLine, fields: Record<string, string | number>): Splice[] {
  // In latin1 an index is a byte offset.
  const text = line.bytes.toString("latin1");
  const spans = valueSpans(text);
  const closing = text.lastIndexOf("}");
  return Object.entries(fields)
    .filter(([key, value]) => line.meta[key] !== value)
    .map(([key, value]) => {
      const span = spans.get(`"${key}"`);
      const { start, end } = span ?? { start: closing, end: closing };
      const json = JSON.stringify(typeof value === "string" ? value.toWellFormed() : value);
      return {
        offsetBytes: line.offsetBytes + start,
        lengthBytes: end - start,
        text: span ? json : `,"${key}":${json}`,
      };
    });
}

/** Where the value of each of an object's own keys lies. */
function valueSpans(json: string): Map<string, Span> {
  const spans = new Map<string, Span>();
  let depth = 0;
  let key = "";
  let inValue = false;
  let span: Span | undefined;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (token === "}" || token === "]") depth--;
    if (depth === 0 || (depth === 1 && (token === "," || token === ":"))) {
      inValue = token === ":";
      span = undefined;
    } else if (inValue) {
      span = { start: span?.start ?? index, end: index + token.length };
      spans.set(key, span);
    } else {
      key = token;
    }
    if (token === "{" || token === "[") depth++;
  }
  return spans;
}
