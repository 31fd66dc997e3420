import { statSync } from "node:fs";
import { errorCode } from "../../files/file-errors.ts";
import { asObject, type JsonObject, parseJsonOrUndefined } from "../../files/json-value.ts";
import { readDocument } from "../../files/log-bytes.ts";
import { stampOf, stampText } from "../../files/stamp.ts";
import { ProblemError } from "../../../shared/problem.ts";

const MAX_REMEMBERED_FILES = 10_000;

/**
 * Reads a file beside a session again only when it has changed. Such files are optional, so one that is
 * missing or cannot be read gives undefined and hides no session.
 */
export function sideFileReader<T>(parse: (text: string) => T): (path: string) => T | undefined {
  const remembered = new Map<string, { stamp: string; value: T }>();
  return (path) => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile()) return undefined;
      const stamp = stampText(stampOf(path, stats));
      const known = remembered.get(path);
      if (known?.stamp === stamp) return known.value;
      const value = parse(readDocument(path));
      if (remembered.size >= MAX_REMEMBERED_FILES) remembered.clear();
      remembered.set(path, { stamp, value });
      return value;
    } catch (error) {
      if (error instanceof ProblemError || errorCode(error)) return undefined;
      throw error;
    }
  };
}

export const readSideObject: (path: string) => JsonObject | undefined = sideFileReader((text) =>
  asObject(parseJsonOrUndefined(text)),
);
