import type { Diff, FileChange } from "../model/changes.ts";
import type { Input } from "./contract.ts";

/** The service answers nothing else while it reads a batch. */
const BATCH_SIZE = 200;

export function editAddressOf({
  call: { at: _at, ...call },
  file,
}: FileChange): Input<"diffs">["edits"][number] {
  return { ...call, file };
}

/** The diffs of those changes that have one. A session's are asked for together, since each opens its log. */
export async function askDiffs(
  changes: FileChange[],
  ask: (input: Input<"diffs">) => Promise<(Diff | null)[]>,
): Promise<Map<FileChange, Diff>> {
  const edited = changes.filter(({ how }) => how === "edited");
  const bySession = [...Map.groupBy(edited, ({ call }) => call.key).values()].flat();
  const diffs = new Map<FileChange, Diff>();
  for (let from = 0; from < bySession.length; from += BATCH_SIZE) {
    const batch = bySession.slice(from, from + BATCH_SIZE);
    for (const [at, diff] of (await ask({ edits: batch.map(editAddressOf) })).entries())
      if (diff && batch[at]) diffs.set(batch[at], diff);
  }
  return diffs;
}
