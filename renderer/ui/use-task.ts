import { useState } from "react";
import { type Problem, toProblem } from "../../shared/problem.ts";

type Tasks<Name> = {
  /** The task that is under way. */
  busy: Name | undefined;
  /** Why the last one failed. */
  problem: Problem | undefined;
  start: (name: Name, task: () => Promise<void>) => void;
};

/** For a dialog that does one thing at a time, and stays open to say why that failed. */
export function useTask<Name extends string>(): Tasks<Name> {
  const [busy, setBusy] = useState<Name>();
  const [problem, setProblem] = useState<Problem>();
  function start(name: Name, task: () => Promise<void>): void {
    if (busy) return;
    setBusy(name);
    setProblem(undefined);
    void task()
      .catch((error: unknown) => setProblem(toProblem(error)))
      .finally(() => setBusy(undefined));
  }
  return { busy, problem, start };
}
