import type { Output } from "../../../shared/ipc/contract.ts";
import { loopAsOf } from "../../../shared/model/time-as-of.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { unknownTypesNote } from "../../../shared/text/unknown-types.ts";
import { type CommonOptions, connectTo } from "../connection.ts";
import { warnOfNotices } from "../notices.ts";
import { printLines, toJson, warn, write } from "../output.ts";
import { isoTime, sessionJson } from "../session-json.ts";
import { headerLines, itemLines, loopLines } from "../session-text.ts";

/** Written a batch of loops at a time, so that a session of any size fits in memory. */
export async function show(name: string, options: CommonOptions & { loop?: number }): Promise<number> {
  await using service = await connectTo(name, options);
  const { key, ask } = service;
  const detail = await ask("session", { key });
  const { summary, usage, changedFiles, contextStart, unknownTypes } = detail;
  if (options.loop !== undefined && options.loop > summary.loopCount)
    throw new ProblemError("not-found", `${key} has no loop ${options.loop}.`);
  const subAgents = await ask("subAgentCost", { key });
  const isWhole = options.loop === undefined;
  const first = (options.loop ?? 1) - 1;

  for (let from: number | null = first; from !== null;) {
    const batch: Output<"wholeLoops"> = await ask("wholeLoops", { key, from });
    const preamble = isWhole ? batch.preamble : [];
    if (from === first) {
      const head = {
        ...sessionJson(summary),
        usage,
        subAgents,
        changedFiles,
        contextStart,
        unknownTypes,
        preamble,
      };
      await (options.json
        ? write(`${toJson(head).slice(0, -1)},"loops":[`)
        : printLines([...headerLines(detail, subAgents), ...preamble.flatMap(itemLines)]));
    }
    for (const { items, ...stored } of isWhole ? batch.loops : batch.loops.slice(0, 1)) {
      const loop = loopAsOf(stored, summary, Date.now());
      const times = { startedAt: isoTime(loop.startedAt), endedAt: isoTime(loop.endedAt) };
      await (options.json
        ? write(`${loop.index > first ? "," : ""}${toJson({ ...loop, ...times, items })}`)
        : printLines(loopLines(loop, items)));
    }
    from = isWhole ? batch.next : null;
  }
  if (options.json) await write("]}\n");
  for (const message of [...detail.faults, ...unknownTypesNote(summary.path, unknownTypes)]) warn(message);
  if (summary.keptCopy || summary.copyDiffers) await warnOfNotices(service, key);
  return 0;
}
