import { ProblemError } from "../../../shared/problem.ts";
import { inert } from "../../../shared/text/inert.ts";
import { type CommonOptions, connectTo } from "../connection.ts";
import { plain, printJson, printLines, warn } from "../output.ts";

export async function rename(name: string, title: string, options: CommonOptions): Promise<number> {
  await using service = await connectTo(name, options, { withLibrary: true });
  await service.finishEdits();
  const outcome = await service.ask("rename", { key: service.key, title });
  if (outcome.note) warn(outcome.note);
  const line = `${outcome.key} is now “${outcome.title}”${outcome.pending ? " (pending)" : ""}: ${outcome.path}`;
  await (options.json ? printJson(outcome) : printLines([plain(line)]));
  return 0;
}

export async function compact(
  name: string,
  options: CommonOptions & { summary?: string; size?: number; summariser?: string },
): Promise<number> {
  await using service = await connectTo(name, options, { withLibrary: true, withElders: true });
  await service.finishEdits();
  const { key, ask } = service;
  const draft =
    options.summary === undefined
      ? await ask("draftCompact", { key, useSummariser: true, agent: options.summariser, size: options.size })
      : null;
  if (draft?.note) warn(draft.note);
  const outcome = await ask("compact", {
    key,
    summary: options.summary ?? draft?.summary ?? "",
    basis: draft?.basis,
  });
  if (outcome.kind === "stale") {
    throw new ProblemError(
      "refused",
      `${key} grew while its summary was drafted, so nothing was written.`,
      "Try again when its agent has stopped.",
    );
  }
  const { kind: _kind, editId: _id, ...written } = outcome;
  await (options.json
    ? printJson(written)
    : printLines([plain(`Compacted ${written.key}: ${written.path}`), "", inert(written.summary)]));
  return 0;
}

export async function undo(name: string, options: CommonOptions): Promise<number> {
  await using service = await connectTo(name, options, { withLibrary: true });
  await service.finishEdits();
  const outcome = await service.ask("undo", { key: service.key });
  const summary = outcome.summary === undefined ? [] : ["", inert(outcome.summary)];
  await (options.json
    ? printJson(outcome)
    : printLines([plain(`${outcome.message} ${outcome.path}`), ...summary]));
  return 0;
}
