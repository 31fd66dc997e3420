import type { Emit } from "./service-types.ts";

const BULK_PAUSE_MS = 200;
const BULK_KEYS = 20;

/** Gathers catalog changes into few events: a single change goes out at once, a flood five times a second. */
export class ChangeNotifier {
  readonly #emit: Emit;
  readonly #isBulk: () => boolean;
  readonly #stateNow: (() => object) | undefined;
  /** The states that clients have been given since they were last told to ask again. */
  readonly #given = new Set<string>();
  #keys = new Set<string>();
  #isScheduled = false;
  #notBefore = 0;

  /** With `stateNow`, an event that names no session goes out only if a client was given another state. */
  constructor(emit: Emit, isBulk: () => boolean, stateNow?: () => object) {
    this.#emit = emit;
    this.#isBulk = isBulk;
    this.#stateNow = stateNow;
  }

  noteGiven(state: object): void {
    this.#given.add(JSON.stringify(state));
  }

  changed(key?: string): void {
    if (key !== undefined) this.#keys.add(key);
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    const waitMs = this.#notBefore - performance.now();
    if (waitMs > 0) setTimeout(() => this.#flush(), waitMs).unref();
    else setImmediate(() => this.#flush());
  }

  #flush(): void {
    const keys = [...this.#keys];
    this.#keys = new Set();
    this.#isScheduled = false;
    const isCurrent = (state: string): boolean => state === JSON.stringify(this.#stateNow?.());
    if (keys.length === 0 && this.#stateNow && this.#given.values().every(isCurrent)) return;
    this.#given.clear();
    if (keys.length > BULK_KEYS || (keys.length > 0 && this.#isBulk()))
      this.#notBefore = performance.now() + BULK_PAUSE_MS;
    this.#emit({ type: "catalog-changed", keys });
  }
}
