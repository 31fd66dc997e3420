import type { Handlers } from "../../../../shared/ipc/contract.ts";
import type { draftMethods } from "../../../../shared/ipc/methods/drafts.ts";
import type { Catalog } from "../../../catalog/catalog.ts";
import type { UserData } from "../../../user-data/user-data.ts";
import { openForEdit } from "../edited-session.ts";
import { TitleSuggestions } from "../titles/suggestions.ts";
import { draftCompact, type KnownSizes, measureCompact } from "./draft-compact.ts";

export function draftHandlers(catalog: Catalog, userData: UserData): Handlers<keyof typeof draftMethods> {
  const known: KnownSizes = new Map();
  const underWay = new Map<string, AbortController>();
  const suggestions = new TitleSuggestions(catalog);

  /** Called before anything is awaited, so that a cancel which follows at once finds the draft. */
  async function cancellable<T>(
    draftId: string | undefined,
    client: { left: AbortSignal },
    draft: (cancelled?: AbortSignal) => Promise<T>,
  ): Promise<T> {
    if (draftId === undefined) return draft();
    const canceller = new AbortController();
    underWay.set(draftId, canceller);
    try {
      return await draft(AbortSignal.any([canceller.signal, client.left]));
    } finally {
      underWay.delete(draftId);
    }
  }

  return {
    suggestTitle: ({ key, inBackground }) => suggestions.titleFor(key, inBackground),
    draftTitle: ({ key, draftId }, client) =>
      cancellable(draftId, client, async (cancelled) =>
        (await import("../titles/summariser-title.ts")).titleBySummariser(
          await catalog.open(key),
          userData.settings().summariser,
          cancelled,
        ),
      ),
    draftCompact({ key, useSummariser, agent, size, draftId }, client) {
      const summariser = useSummariser ? userData.settings().summariser : "";
      return cancellable(draftId, client, async (cancelled) =>
        draftCompact(await openForEdit(catalog, userData, key), {
          summariser,
          agent,
          size,
          cancelled,
          known,
        }),
      );
    },
    agentSummarisers: async () => (await import("./agent-summarisers.ts")).installedSummarisers(catalog.host),
    cancelDraft({ draftId }) {
      underWay.get(draftId)?.abort();
      return null;
    },
    measureCompact: async ({ key, summary }) =>
      measureCompact(await openForEdit(catalog, userData, key), summary, known),
  };
}
