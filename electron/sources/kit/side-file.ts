import { readdirSync, statSync } from "node:fs";
import { ProblemError } from "../../../shared/problem.ts";
import { errorCode } from "../../files/file-errors.ts";
import { asObject, type JsonObject, parseJsonOrUndefined } from "../../files/json-value.ts";
import { readDocument } from "../../files/log-bytes.ts";

const MAX_REMEMBERED_PATHS = 10_000;
/** File times are coarse, so a second change this soon after the first may leave them as they were. */
const SETTLING_MS = 50;

type SideReader<T> = (path: string) => T | undefined;

/**
 * Reads a file or folder beside the sessions again only when it has changed. These are optional, so one that
 * is missing or cannot be read gives undefined and hides no session.
 */
function whenChanged<T>(read: (path: string) => T): SideReader<T> {
  const remembered = new Map<string, { stamp: string; value: T }>();
  return (path) => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const stamp = `${stats.ino}:${stats.size}:${stats.ctimeMs}`;
      const known = remembered.get(path);
      if (known?.stamp === stamp) return known.value;
      const isSettled = Math.abs(Date.now() - stats.ctimeMs) > SETTLING_MS;
      const value = read(path);
      if (remembered.size >= MAX_REMEMBERED_PATHS) remembered.clear();
      if (isSettled) remembered.set(path, { stamp, value });
      return value;
    } catch (error) {
      if (error instanceof ProblemError || errorCode(error)) return undefined;
      throw error;
    }
  };
}

export function sideFileReader<T>(parse: (text: string) => T): SideReader<T> {
  return whenChanged((path) => parse(readDocument(path)));
}

export const readSideObject: SideReader<JsonObject> = sideFileReader((text) =>
  asObject(parseJsonOrUndefined(text)),
);

export const namesIn: SideReader<string[]> = whenChanged((folder) => readdirSync(folder));
