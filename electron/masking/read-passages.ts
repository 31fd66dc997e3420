import { ProblemError } from "../../shared/problem.ts";
import { passagesOf } from "../catalog/search/passages.ts";
import { SOURCES, sourceNamed } from "../sources/registry.ts";
import { type BodyLoader, LogBodies } from "../stores/body-loader.ts";
import { readerOf } from "../stores/open-store.ts";
import type { Outline } from "../stores/outline.ts";
import type { Unit } from "../stores/store.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { namingTexts } from "./naming-text.ts";

/** Which passages of one session hold a secret, when its unit was at this version. */
export type FoundPlaces = { unitId: string; version: string; sessionId: string; positions: number[] };

/** Learns from the passages at these positions, or from all. Gives the positions of those that hold a secret. */
export function learnFromPassages(
  secrets: KnownSecrets,
  outline: Outline,
  bodies: BodyLoader,
  positions?: number[],
): number[] {
  const passages = [...passagesOf([outline])];
  const namingTextOf = namingTexts(outline, bodies);
  return (positions ?? [...passages.keys()]).filter((position) => {
    const passage = passages[position];
    if (!passage) return false;
    const { item, content } = passage;
    const isNamed = content === item.content && secrets.learn({ text: namingTextOf(item) });
    return secrets.learn(bodies.body(content)) || isNamed;
  });
}

/** For another thread, which hands back no text. A unit that cannot be read is left out. */
export async function findPlaces(units: Unit[]): Promise<FoundPlaces[]> {
  const found: FoundPlaces[] = [];
  for (const unit of units) {
    try {
      const { outlines, sourceName, stamp } = await readerOf(unit, SOURCES).read();
      if (sourceName === null) continue;
      using bodies = new LogBodies(unit.path, sourceNamed(sourceName));
      for (const outline of outlines) {
        const positions = learnFromPassages(new KnownSecrets(), outline, bodies);
        found.push({ unitId: unit.id, version: stamp.version, sessionId: outline.header.id, positions });
      }
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
    }
  }
  return found;
}
