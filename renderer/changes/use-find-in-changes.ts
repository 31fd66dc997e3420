import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { askDiffs } from "../../shared/ipc/ask-diffs.ts";
import { finderOf } from "../../shared/search/matcher.ts";
import type { RowKey } from "../history/layout/row-key.ts";
import { type MatchPlace, nearestRow, type RowCounts, stepAmong } from "../history/match-counts.ts";
import type { Find } from "../history/use-find.ts";
import { call } from "../ipc/client.ts";
import { attempt } from "../ui/toasts.ts";
import { textOfRow } from "./row-text.ts";
import type { Row } from "./rows.ts";

type Reader = { place: (current: RowKey | undefined) => RowKey; goTo: (row: RowKey) => void };

/** `words` is a new array for each step, which opens a diff that was closed again. */
export type FindInChanges = Find & { current?: MatchPlace & { words: string[] } };

/** Goes to the match nearest the reader as the text changes. `rows` has those of folded files too. */
export function useFindInChanges(rows: Row[], text: string, reader: Reader): FindInChanges {
  const diffTexts = useChangeTexts(rows, text !== "");
  const counts = useMemo((): RowCounts | undefined => {
    if (text === "" || !diffTexts) return undefined;
    const find = finderOf([text]);
    return rows.flatMap((row) => {
      const count = find(diffTexts.get(row.id) ?? textOfRow(row, undefined)).reduce((sum) => sum + 1, 0);
      return count > 0 ? [[row.key, count] as const] : [];
    });
  }, [rows, text, diffTexts]);
  const [last, setLast] = useState<FindInChanges["current"]>();

  const goTo = (place: MatchPlace | undefined): void => {
    setLast(place && { ...place, words: [text] });
    if (place) reader.goTo(place.row);
  };
  const start = useEffectEvent(() => {
    const row = nearestRow(counts?.map(([key]) => key) ?? [], reader.place(last?.row));
    if (row !== undefined) goTo({ row, match: 0 });
  });
  const isCounted = counts !== undefined;
  useEffect(() => {
    // The reader's place is read from the rows as they are drawn.
    const frame = requestAnimationFrame(() => start());
    return () => cancelAnimationFrame(frame);
  }, [text, isCounted]);

  const current = last?.words[0] === text ? last : undefined;
  return {
    current,
    position: counts && stepAmong(counts, current, 0).position,
    step: (by) => counts && goTo(stepAmong(counts, current, current ? by : 0).place),
  };
}

/** The text of each change, by its row's id. Diffs are fetched once a search needs them, and then as they are added. */
function useChangeTexts(rows: Row[], isNeeded: boolean): ReadonlyMap<string, string> | undefined {
  const [texts, setTexts] = useState<ReadonlyMap<string, string>>();
  const isFetching = useRef(false);
  useEffect(() => {
    if (!isNeeded || isFetching.current) return;
    const missing = rows.filter((row) => row.kind === "change").filter(({ id }) => !texts?.has(id));
    if (texts && missing.length === 0) return;
    isFetching.current = true;
    attempt(async () => {
      const diffs = await askDiffs(
        missing.map(({ change }) => change),
        (input) => call("diffs", input),
      ).finally(() => (isFetching.current = false));
      const added = missing.map((row) => [row.id, textOfRow(row, diffs.get(row.change))] as const);
      setTexts(new Map([...(texts ?? []), ...added]));
    });
  }, [rows, isNeeded, texts]);
  return texts;
}
