import { unknownName } from "../../shared/problem.ts";
import { SOURCES } from "../sources/registry.ts";

/** A source's name or the start of one, spelled as a filter takes it. It throws if no source fits. */
export function sourceFilter(given: string): string {
  const start = given.toLowerCase().replace(/[ _]/g, "-");
  const names = SOURCES.map(({ name }) => name);
  if (!start || !names.some((name) => name.startsWith(start))) throw unknownName("source", given, names);
  return start;
}
