import "./history.css";
import { type ReactNode, use, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useStore } from "zustand";
import type { SessionDetail } from "../../shared/model/session.ts";
import { reclaimFocus } from "../app/pane-focus.ts";
import { useSelectedDetail } from "../store/details.ts";
import { PaneContext } from "../store/selection.ts";
import { useHiddenLetters } from "./hidden-kinds.ts";
import { FindBar } from "./FindBar.tsx";
import { HistoryBar } from "./HistoryBar.tsx";
import { layOut } from "./layout/lay-out.ts";
import type { RowKey } from "./layout/row-key.ts";
import { Reading, ReadingContext } from "./reading.ts";
import { RowList, type RowListHandle } from "./RowList.tsx";
import { type FindBarState, useFindBar } from "./use-find-bar.ts";
import { useFind } from "./use-find.ts";

export function History(): ReactNode {
  const detail = useSelectedDetail();
  return detail ? <SessionHistory key={detail.summary.key} detail={detail} /> : null;
}

function SessionHistory({ detail }: { detail: SessionDetail }): ReactNode {
  const paneId = use(PaneContext);
  const [reading] = useState(() => new Reading(detail.summary.key, paneId));
  useLayoutEffect(() => reading.follow(), [reading]);
  const folds = useStore(reading.store, (state) => state.folds);
  const revealed = useStore(reading.store, (state) => state.revealed);
  const hiddenLetters = useHiddenLetters();
  const rows = useMemo(
    () => layOut(detail, { folds, hiddenLetters, revealed }),
    [detail, folds, hiddenLetters, revealed],
  );

  useEffect(() => reclaimFocus("centre"), []);

  const list = useRef<RowListHandle>(null);
  const bar = useFindBar();
  const closeFind = (): void => {
    bar.close();
    reading.unmarkWords();
    list.current?.focus();
  };

  return (
    <ReadingContext value={reading}>
      <div className="history">
        {bar.request > 0 ? (
          <FindInSession
            sessionKey={detail.summary.key}
            bar={bar}
            readerPlace={() => list.current?.readerPlace() ?? 0}
            onClose={closeFind}
          />
        ) : (
          <HistoryBar />
        )}
        <RowList ref={list} detail={detail} rows={rows} />
      </div>
    </ReadingContext>
  );
}

type FindProps = { sessionKey: string; bar: FindBarState; readerPlace: () => RowKey; onClose: () => void };

function FindInSession({ sessionKey, bar, readerPlace, onClose }: FindProps): ReactNode {
  const find = useFind(sessionKey, bar.query, readerPlace);
  return <FindBar within="session" bar={bar} find={find} onClose={onClose} />;
}
