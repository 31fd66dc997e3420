import type { CompactDraft, ContextSizes } from "../../../../shared/model/drafts.ts";
import { ProblemError } from "../../../../shared/problem.ts";
import { usualSizeFor, writeAccount } from "../../../account/account.ts";
import { estimateTokens } from "../../../account/estimate-tokens.ts";
import { stateOf } from "../../../account/state.ts";
import type { OpenSession } from "../../../catalog/session/open-session.ts";
import type { CompactPlan } from "../../../sources/editing.ts";
import type { Outline } from "../../../stores/outline.ts";
import type { EditedSession } from "../edited-session.ts";
import { unwritableReason } from "../writing/guard.ts";
import { type ContextSize, contextSizeOf } from "./context-size.ts";

/** The size of the context last measured, by its session's state. The dialog measures at each pause in typing, and loading is slow. */
export type KnownSizes = Map<string, ContextSize>;

type DraftOptions = {
  /** The user's command line. Without one the summary is drafted offline. */
  summariser?: string;
  /** A ready-made summariser, which goes before the command line. */
  agent?: string;
  size?: number;
  cancelled?: AbortSignal;
  known?: KnownSizes;
};

export async function compactRefusal(edited: EditedSession): Promise<string | null> {
  const { session, target } = edited;
  if (session.summary.keptCopy) return unwritableReason(edited);
  return (await session.source.editing.compactRefusal(target)) ?? unwritableReason(edited);
}

export async function draftCompact(edited: EditedSession, options: DraftOptions = {}): Promise<CompactDraft> {
  await assertCompactable(edited);
  const { session } = edited;
  const size = await knownSizeOf(session, options.known);
  const { summary, note } = await draftSummary(session, size.messageTokens, options);
  const { beforeTokens, afterTokens } = await sizesAround(edited, summary, size);
  return {
    summary,
    basis: basisOf(session.outline),
    note: afterTokens >= beforeTokens ? "The context is already shorter than this summary." : note,
    beforeTokens,
    afterTokens,
  };
}

async function draftSummary(
  session: OpenSession,
  messageTokens: number,
  { summariser, agent, size, cancelled }: DraftOptions,
): Promise<Pick<CompactDraft, "summary" | "note">> {
  const usualSize = usualSizeFor(messageTokens);
  if (agent === undefined && !summariser?.trim()) {
    const { text, isLastWhole } = writeAccount(stateOf(session), { size, usualSize });
    return {
      summary: text || "Nothing has been said yet.",
      note: isLastWhole ? undefined : "The last exchange does not fit this size, so its middle is left out.",
    };
  }
  const summary =
    agent === undefined
      ? await (await import("./summariser.ts")).summarise(session, summariser ?? "", cancelled)
      : await (
          await import("./agent-summarisers.ts")
        ).summariseByAgent(session, agent, size ?? usualSize, cancelled);
  const isOver = size !== undefined && estimateTokens([summary]) > size;
  return { summary, note: isOver ? "The summariser wrote more than the size that you picked." : undefined };
}

export async function measureCompact(
  edited: EditedSession,
  summary: string,
  known?: KnownSizes,
): Promise<ContextSizes> {
  return sizesAround(edited, summary, await knownSizeOf(edited.session, known));
}

async function sizesAround(edited: EditedSession, summary: string, size: ContextSize): Promise<ContextSizes> {
  const { messagesAfter } = await planOf(edited, summary);
  return { beforeTokens: size.tokens, afterTokens: size.fixedTokens + estimateTokens(messagesAfter) };
}

async function knownSizeOf(session: OpenSession, known?: KnownSizes): Promise<ContextSize> {
  const { place, stamp } = session;
  const state = `${place.path}\n${place.header.id}\n${stamp}`;
  const size = known?.get(state) ?? (await contextSizeOf(session));
  known?.clear();
  known?.set(state, size);
  return size;
}

export async function assertCompactable(edited: EditedSession): Promise<void> {
  const refusal = await compactRefusal(edited);
  if (refusal) throw new ProblemError("refused", `Cannot compact ${edited.target.path}. ${refusal}`);
}

export function planOf({ session, target }: EditedSession, summary: string): Promise<CompactPlan> {
  const { label, editing } = session.source;
  if (!editing.planCompact) throw new ProblemError("refused", `Only ${label} can compact its sessions.`);
  return editing.planCompact(target, summary.toWellFormed());
}

/** Changes when the conversation does, but not with a new title. */
export function basisOf({ loops }: Outline): string {
  const items = loops.flatMap((loop) => loop.items).filter((item) => item.kind !== "notice");
  return `${loops.length}:${items.length}:${items.filter((item) => item.result).length}`;
}
