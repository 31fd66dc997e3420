import { setImmediate as breathe } from "node:timers/promises";
import { ProblemError } from "../../shared/problem.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { batchesOf, WORTH_A_THREAD_BYTES } from "../catalog/pool/pool.ts";
import type { OpenSession } from "../catalog/session/open-session.ts";
import type { Session } from "../catalog/session/session.ts";
import type { Unit } from "../stores/store.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { createMaskingPool } from "./pool.ts";
import { learnFromPassages } from "./read-passages.ts";
import { SecretPlaces, stateOf } from "./secret-places.ts";

const BATCH_BYTES = 4_000_000;

/** Learns the secrets of whole sessions, and reads again only those that have changed. */
export class SecretReader {
  readonly secrets = new KnownSecrets();
  readonly #statesRead = new Set<string>();
  readonly #places: SecretPlaces;

  constructor(dataDir: string) {
    this.#places = new SecretPlaces(dataDir);
  }

  /** Gives back those that could be read. */
  async readAll(catalog: Catalog, sessions: Session[]): Promise<Session[]> {
    await this.#findPlacesInThreads(sessions.filter((session) => !this.#places.of(session)));
    const readable: Session[] = [];
    for (const session of sessions) {
      const { title } = session.summary;
      if (title) this.secrets.learn({ text: title });
      try {
        const isKnown = this.#statesRead.has(stateOf(session)) || this.#places.of(session)?.length === 0;
        if (!isKnown) {
          this.read(await catalog.open(session.key));
          catalog.release(session.key);
          await breathe();
        }
        readable.push({ ...session });
      } catch (error) {
        if (!(error instanceof ProblemError)) throw error;
      }
    }
    this.#places.save();
    return readable;
  }

  read({ listed, outline, openBodies }: OpenSession): void {
    if (this.#statesRead.has(stateOf(listed))) return;
    using bodies = openBodies();
    const known = this.#places.of(listed);
    const holding = learnFromPassages(this.secrets, outline, bodies, known);
    if (!known) this.#places.note(listed, holding);
    this.#statesRead.add(stateOf(listed));
  }

  /** What the threads fail to do, or did for a file that has since changed, is done by `read`. */
  async #findPlacesInThreads(sessions: Session[]): Promise<void> {
    const bytesOf = ({ stamp }: Unit): number => stamp.sizeBytes;
    const units = [...new Map(sessions.map(({ unit }) => [unit.id, unit])).values()];
    if (units.length < 2 || units.reduce((sum, unit) => sum + bytesOf(unit), 0) < WORTH_A_THREAD_BYTES)
      return;
    const byPlace = new Map(
      sessions.map((one) => [`${one.unit.id}\n${one.unit.stamp.version}\n${one.header.id}`, one]),
    );
    await using pool = createMaskingPool();
    const largestFirst = units.sort((a, b) => bytesOf(b) - bytesOf(a));
    const noting = batchesOf(largestFirst, bytesOf, BATCH_BYTES).map(async (batch) => {
      for (const { unitId, version, sessionId, positions } of await pool.run((tasks) =>
        tasks.findPlaces(batch),
      )) {
        const session = byPlace.get(`${unitId}\n${version}\n${sessionId}`);
        if (session) this.#places.note(session, positions);
      }
    });
    await Promise.allSettled(noting);
  }
}
