import { expect, onTestFinished, test, vi } from "vitest";

/** Formats every text but "endless", on which it hangs as a parser can. */
class StandInWorker extends EventTarget {
  static alive = new Set();
  #hangs = false;

  constructor() {
    super();
    StandInWorker.alive.add(this);
    this.#send("ready");
  }

  postMessage({ text }) {
    this.#hangs ||= text === "endless";
    if (!this.#hangs) this.#send({ tree: text });
  }

  terminate() {
    StandInWorker.alive.delete(this);
  }

  #send(data) {
    setTimeout(() => this.dispatchEvent(new MessageEvent("message", { data })));
  }
}

test("a text that the worker never finishes stays plain, and the next is formatted by a new worker", async () => {
  vi.useFakeTimers();
  vi.stubGlobal("Worker", StandInWorker);
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const { requestFormat } = await import("../../../renderer/history/format/formatter.ts");

  const results: unknown[] = [];
  for (const text of ["before", "endless", "after"])
    requestFormat({ kind: "markdown", text }, (tree) => results.push(tree));
  await vi.advanceTimersByTimeAsync(5000);
  expect(results).toEqual(["before", null, "after"]);
  expect(StandInWorker.alive.size).toBe(1);
});
