import type { Mismatch, Verification } from "../../../shared/model/library.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { uncompressedName } from "../../files/log-bytes.ts";
import { LOG_NAME } from "../../stores/file-reader.ts";
import { mismatchesOf } from "./mismatches.ts";
import { type RawFacts, rawFactsOf } from "./raw-facts.ts";

export async function verify(catalog: Catalog): Promise<Verification> {
  const checked = { sessions: 0, results: 0, durations: 0 };
  const mismatches: Mismatch[] = [];
  for (const [path, listed] of Map.groupBy(catalog.sessions(), (session) => session.path)) {
    const isLog = LOG_NAME.test(uncompressedName(path));
    const raw: RawFacts = isLog ? await rawFactsOf(path) : { results: [], durations: [] };
    const sessions = await Promise.all(
      (isLog ? catalog.at(path) : listed).map((session) => catalog.open(session.key)),
    );
    for (const mismatch of mismatchesOf(sessions, raw)) mismatches.push(mismatch);
    for (const { key } of listed) catalog.release(key);
    checked.sessions += sessions.length;
    checked.results += raw.results.length;
    checked.durations += raw.durations.length + Number(raw.uptimeSecs !== undefined);
  }
  return { checked, mismatches, unreadable: catalog.problems().map(({ message }) => message) };
}
