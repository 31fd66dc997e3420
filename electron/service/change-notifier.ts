import type { Emit } from "./service-types.ts";

const BULK_PAUSE_MS = 200;
const BULK_KEYS = 20;

/** Gathers catalog changes into few events: a single change goes out at once, a flood five times a second. */
export class ChangeNotifier {
  readonly #emit: Emit;
  readonly #isBulk: () => boolean;
  #keys = new Set<string>();
  #isScheduled = false;
  #notBefore = 0;

  constructor(emit: Emit, isBulk: () => boolean) {
    this.#emit = emit;
    this.#isBulk = isBulk;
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
    if (keys.length > BULK_KEYS || (keys.length > 0 && this.#isBulk()))
      this.#notBefore = performance.now() + BULK_PAUSE_MS;
    this.#emit({ type: "catalog-changed", keys });
  }
}
