import type { Input } from "../../../shared/ipc/contract.ts";
import type { FinishedTrace } from "../../../shared/ipc/methods/traces.ts";
import { toProblem } from "../../../shared/problem.ts";
import type { Connection } from "../connection.ts";
import { warn } from "../output.ts";
import type { Outbox } from "./outbox.ts";
import { Outage } from "./sender.ts";

type Round = { ask: Connection["ask"]; outbox: Outbox; content?: boolean; stop: AbortSignal };

/** Sends what the store lacks of the finished traces. A session with nothing new is not opened. */
export async function sendFinished(round: Round, question: Input<"finishedTraces">): Promise<void> {
  const { ask, outbox, stop } = round;
  let from: Input<"finishedTraces">["from"];
  do {
    const page = await ask("finishedTraces", { ...question, from });
    const unsent = page.traces.filter(({ version }) => outbox.get(version) === undefined);
    for (const [key, traces] of Map.groupBy(unsent, (trace) => trace.key)) {
      stop.throwIfAborted();
      await sendSession(round, key, traces);
    }
    from = page.next;
  } while (from);
  await outbox.flush();
}

async function sendSession(
  { ask, outbox, content }: Round,
  key: string,
  unsent: FinishedTrace[],
): Promise<void> {
  // A loop keeps the id that it was first sent under.
  const traces = unsent.map(({ id, startId, version }) => {
    const firstId = outbox.get(startId);
    if (firstId === undefined) outbox.note([startId, id]);
    return { id: firstId ?? id, version };
  });
  let from: Input<"traceSpans">["from"];
  do {
    const page = await ask("traceSpans", { key, traces, content, from }).catch((error: unknown) => {
      const { code, message } = toProblem(error);
      if (code === "internal") throw error;
      // Its machine is out of reach, so every other session would fail too.
      if (code === "refused") throw new Outage(message);
      // One file that has gone or cannot be read must not hold up the others.
      warn(`${key} was not sent: ${message}`);
    });
    if (!page) return;
    for (const { id, version, spans, isWhole } of page.traces) {
      for (const facts of spans) {
        outbox.add(id, facts, page.origin);
        if (outbox.isFull) await outbox.flush();
      }
      if (isWhole) outbox.note([version, ""]);
    }
    from = page.next;
  } while (from);
}
