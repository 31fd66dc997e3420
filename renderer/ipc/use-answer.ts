import { useEffect, useRef, useState } from "react";
import type { Input, Method, Output } from "../../shared/ipc/contract.ts";
import { type Problem, toProblem } from "../../shared/problem.ts";
import { call, onEvent } from "./client.ts";
import { coalesce } from "./coalesce.ts";

export type Answer<T> = { value?: T; problem?: Problem };

/**
 * The answer to a call, asked again whenever `revision` changes or a connection is back. The last answer to
 * the same input stays until the next one arrives. A null input asks nothing.
 */
export function useAnswer<M extends Method>(
  method: M,
  input: Input<M> | null,
  revision?: unknown,
): Answer<Output<M>> {
  const question = JSON.stringify(input);
  const [last, setLast] = useState<Answer<Output<M>> & { question: string }>();
  const ask = useRef<() => void>(undefined);

  useEffect(() => {
    const asked = JSON.parse(question) as Input<M> | null;
    if (!asked) return undefined;
    let hasFailed = false;
    const askThis = coalesce(async () => {
      const answer = await call(method, asked).then(
        (value) => ({ value }),
        (error: unknown) => ({ problem: toProblem(error) }),
      );
      hasFailed = "problem" in answer;
      if (ask.current === askThis) setLast({ ...answer, question });
    });
    ask.current = askThis;
    const stops = [
      onEvent("service-restarted", askThis),
      onEvent("machines-changed", () => hasFailed && askThis()),
    ];
    return () => {
      ask.current = undefined;
      for (const stop of stops) stop();
    };
  }, [method, question]);
  useEffect(() => ask.current?.(), [method, question, revision]);

  return last?.question === question ? last : {};
}
