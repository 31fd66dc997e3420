import type { CatalogChanges } from "../../shared/model/library.ts";

const DRAW_MS = 120;
/** A page that fails to load asks for nothing, and must not hold up notifications. */
const PATIENCE_MS = 2000;

/** Tells when a client has had the time to draw its first sessions, so that other work can keep out of its way. */
export class FirstScreen implements Disposable {
  readonly #drawn = Promise.withResolvers<void>();
  readonly drawn = this.#drawn.promise;
  #timer = setTimeout(this.#drawn.resolve, PATIENCE_MS);
  #isAnswered = false;

  noteAnswer({ sessions, progress }: CatalogChanges): void {
    if (this.#isAnswered || (sessions.length === 0 && progress?.phase === "reading")) return;
    this.#isAnswered = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#drawn.resolve, DRAW_MS);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
  }
}
