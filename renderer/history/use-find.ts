import { use, useEffect, useEffectEvent, useRef, useState } from "react";
import type { ItemAddress } from "../../shared/model/item.ts";
import { VERDICT } from "../../shared/model/search.ts";
import type { SessionDetail } from "../../shared/model/session.ts";
import { call } from "../ipc/client.ts";
import { PaneContext } from "../store/selection.ts";
import { attempt } from "../ui/toasts.ts";
import { endingAt } from "./layout/lay-out.ts";
import { endingKey, itemFrom, itemKey, type RowKey } from "./layout/row-key.ts";
import { type MatchPlace, nearestRow, stepAmong } from "./match-counts.ts";
import { useReading } from "./reading.ts";

// Counting reads the whole session, so it waits for a pause in the typing. The nearest match does not.
const TYPING_PAUSE_MS = 120;

/** How many matches each row has, in the order of the rows. */
type Counts = Map<RowKey, number>;
/** One text's search. `at` is the current match. */
type Search = {
  hasAnswered?: boolean;
  at?: MatchPlace;
  counting?: { revision: string | undefined; counts: Promise<Counts> };
  /** What the rows that were visited turned out to show, which wins over the count from the log. */
  shown: Counts;
};

export type Find = { position?: { at: number; total: number }; step: (by: 1 | -1) => void };

/** Goes to the match nearest the reader as the text changes, and then counts them all. */
export function useFind(key: string, text: string, readerPlace: () => RowKey): Find {
  const reading = useReading();
  const fieldId = use(PaneContext) ?? 0;
  const latest = useRef<Search>(undefined);
  const [counted, setCounted] = useState<{ text: string; position: Find["position"] }>();

  const ask = async (near?: ItemAddress): Promise<Counts> => {
    const hits = await call("find", { key, text, near, fieldId });
    const rows = hits.map(({ count = 1, ...hit }) => [rowAt(hit, reading.detail), count] as const);
    return new Map(rows.sort(([a], [b]) => a - b));
  };

  /** Asks again only if the session has changed, and moves by this many matches. */
  const move = async (search: Search, by: number): Promise<void> => {
    const revision = reading.detail?.revision;
    if (!search.counting || (by !== 0 && search.counting.revision !== revision))
      search.counting = { revision, counts: ask() };
    const { counting } = search;
    const logged = await counting.counts;
    if (latest.current !== search) return;
    // A later call has ended this one.
    if (search.counting !== counting) return move(search, by);
    const counts = Array.from(logged, ([row, count]) => [row, search.shown.get(row) ?? count] as const);
    const { position, place } = stepAmong(counts, search.at, by);
    setCounted({ text, position });
    if (by === 0) return;
    search.at = place;
    if (search.at) reading.goToMatch(search.at.row, text, search.at.match);
  };

  const start = useEffectEvent(async (search: Search) => {
    const place = readerPlace();
    const rows = [...(await ask(itemFrom(place))).keys()];
    if (latest.current !== search) return;
    search.hasAnswered = true;
    const row = nearestRow(rows, place);
    if (row === undefined) {
      reading.unmarkWords();
      return setCounted({ text, position: { at: 0, total: 0 } });
    }
    search.at = { row, match: 0 };
    reading.previewMatch(row, text);
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (latest.current === search) await move(search, 0);
  });
  const recount = useEffectEvent((search: Search) => attempt(() => move(search, 0)));

  useEffect(() => {
    if (text === "") return reading.unmarkWords();
    const search: Search = { shown: new Map() };
    latest.current = search;
    attempt(() => start(search));
    const stop = reading.store.subscribe(({ shownMatches: now }, { shownMatches: before }) => {
      if (now === before || now?.words[0] !== text) return;
      search.shown.set(now.row, now.count);
      if (search.counting) recount(search);
    });
    return () => {
      latest.current = undefined;
      stop();
    };
  }, [text, reading]);

  return {
    position: counted?.text === text ? counted.position : undefined,
    step(by) {
      const search = latest.current;
      if (search?.hasAnswered) attempt(() => move(search, by));
    },
  };
}

function rowAt({ loop, item }: ItemAddress, detail: SessionDetail | undefined): RowKey {
  const shape = detail?.loops[loop];
  return item === VERDICT && shape ? endingKey(loop, endingAt(shape)) : itemKey(loop, item);
}
