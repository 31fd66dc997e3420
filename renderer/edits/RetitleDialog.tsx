import "./retitle-dialog.css";
import { Square, WandSparkles } from "lucide-react";
import { memo, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { MAX_TITLE_CHARS } from "../../shared/limits.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { inert } from "../../shared/text/inert.ts";
import { isSubmitKey } from "../commands/keys.ts";
import { call } from "../ipc/client.ts";
import { useSettings } from "../store/settings.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { ProblemNotice } from "../ui/Notice.tsx";
import { closeOverlay } from "../ui/overlay.ts";
import { attempt } from "../ui/toasts.ts";
import { useTask } from "../ui/use-task.ts";
import { saveTitles } from "./retitle.ts";
import {
  forgetWritten,
  isAwaited,
  keepWritten,
  type Row,
  rowsFor,
  suggestTitles,
  textOf,
  withFields,
} from "./retitle-rows.ts";
import { useDraftId } from "./use-draft-id.ts";

type Change = (key: string, fields: Partial<Row>) => void;

export default function RetitleDialog({ keys }: { keys: string[] }): ReactNode {
  const [rows, setRows] = useState(() => rowsFor(keys));
  const hasSummariser = useSettings((state) => Boolean(state.settings?.summariser));
  const { busy, problem, start } = useTask("summarising");
  const [progress, setProgress] = useState("");
  const draftId = useDraftId();
  const run = useRef<AbortController>(undefined);
  const change = useCallback<Change>(
    (key, fields) => setRows((old) => withFields(old, new Map([[key, fields]]))),
    [],
  );
  const chosen = rows.filter((row) => row.isChosen);
  const ready = chosen
    .map((row) => ({ key: row.key, title: textOf(row).trim() }))
    .filter(({ title }) => title);
  const forSummariser = chosen.filter((row) => row.typed === undefined && row.summarised === undefined);
  const canSave = ready.length > 0 && !busy && !chosen.some(isAwaited);

  useEffect(() => {
    const closed = new AbortController();
    void suggestTitles(keys, closed.signal, (found) => setRows((old) => withFields(old, found)));
    return () => {
      closed.abort();
      run.current?.abort();
    };
  }, [keys]);
  useEffect(() => keepWritten(rows), [rows]);

  const summarise = (): void =>
    start("summarising", async () => {
      const { signal } = (run.current = new AbortController());
      try {
        for (const [index, { key }] of forSummariser.entries()) {
          signal.throwIfAborted();
          setProgress(`${index + 1} of ${forSummariser.length}`);
          change(key, { summarised: inert(await call("draftTitle", { key, draftId })) });
        }
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    });

  function stop(): void {
    run.current?.abort();
    attempt(() => call("cancelDraft", { draftId }));
  }

  function save(): void {
    closeOverlay();
    forgetWritten(ready.map(({ key }) => key));
    void saveTitles(ready);
  }

  const actions = (
    <>
      {hasSummariser && (
        <Button
          className="retitle-summarise"
          icon={busy ? Square : WandSparkles}
          disabled={!busy && forSummariser.length === 0}
          onClick={busy ? stop : summarise}
        >
          {busy ? `Stop summarising (${progress})` : "Title with my summariser"}
        </Button>
      )}
      <Button onClick={closeOverlay}>Cancel</Button>
      <Button variant="primary" disabled={!canSave} onClick={save}>
        Save {formatCount(ready.length, "title")}
      </Button>
    </>
  );

  return (
    <Dialog title="Title sessions" wide actions={actions}>
      <p className="retitle-lead">Change any title, or untick it. One Undo takes them all back.</p>
      {problem && <ProblemNotice problem={problem} />}
      <ul className="retitle-rows" onKeyDown={(event) => isSubmitKey(event) && canSave && save()}>
        {rows.map((row) => (
          <TitleRow key={row.key} row={row} change={change} />
        ))}
      </ul>
    </Dialog>
  );
}

const TitleRow = memo(function TitleRow({ row, change }: { row: Row; change: Change }): ReactNode {
  const { key, now, isChosen } = row;
  const note = row.failure ?? `${row.hasTitle ? "Now titled" : "First prompt"}: ${now}`;
  return (
    <li>
      <input
        type="checkbox"
        aria-label={`Retitle ${now}`}
        checked={isChosen}
        onChange={() => change(key, { isChosen: !isChosen })}
      />
      <input
        className="field"
        data-autofocus
        aria-label={`New title for ${now}`}
        placeholder={isAwaited(row) ? "Suggesting…" : "Title"}
        maxLength={MAX_TITLE_CHARS}
        value={textOf(row)}
        onChange={(event) => change(key, { typed: event.target.value, isChosen: true })}
      />
      <span className="truncate" title={note}>
        {note}
      </span>
    </li>
  );
});
