import "./rename-field.css";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { MAX_TITLE_CHARS } from "../../shared/limits.ts";
import type { SessionSummary } from "../../shared/model/session.ts";
import { inert } from "../../shared/text/inert.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { useCatalog } from "../store/catalog.ts";
import { select } from "../store/selection.ts";
import { showToast } from "../ui/toasts.ts";
import {
  discardFailedTitle,
  nextUntitledKey,
  saveTitle,
  startRenaming,
  stopRenaming,
  useRenaming,
} from "./rename.ts";

export function RenameField({ session: { key, title } }: { session: SessionSummary }): ReactNode {
  const suggestion = inert(useAnswer("suggestTitle", { key }).value ?? "");
  const [typed, setTyped] = useState<string>();
  const unsaved = useRenaming((state) => state.unsaved[key]?.title);
  const input = useRef<HTMLInputElement>(null);
  const isDecided = useRef(false);
  const hintId = useId();
  const offered = unsaved ?? title ?? suggestion;
  const value = typed ?? offered;

  useLayoutEffect(() => input.current?.focus(), []);
  useLayoutEffect(() => {
    if (typed === undefined) input.current?.select();
  }, [typed, offered]);

  // A shortcut, Back or a notification takes the field away without a blur.
  const onRemoved = useEffectEvent(() => {
    if (typed !== undefined && !isDecided.current && useCatalog.getState().sessions.has(key)) saveThen(leave);
  });
  useEffect(() => () => onRemoved(), []);

  function leave(): void {
    if (useRenaming.getState().key === key) stopRenaming({ restoreFocus: false });
  }

  function saveThen(next: () => void): void {
    isDecided.current = true;
    const wanted = value.trim();
    if (wanted !== "") void saveTitle(key, wanted);
    next();
  }

  function moveOn(): void {
    const next = nextUntitledKey(key);
    if (next === undefined) {
      showToast({ text: "No untitled session is left." });
      return stopRenaming({ restoreFocus: true });
    }
    select({ key: next });
    startRenaming(next);
  }

  function cancel(): void {
    isDecided.current = true;
    discardFailedTitle(key);
    stopRenaming({ restoreFocus: true });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const act = {
      Enter: () => saveThen(() => stopRenaming({ restoreFocus: true })),
      Tab: () => saveThen(moveOn),
      Escape: cancel,
      ArrowDown: () => suggestion && setTyped(suggestion),
    }[event.key];
    if (!act || event.nativeEvent.isComposing || (event.key === "Tab" && event.shiftKey)) return;
    event.preventDefault();
    act();
  }

  function onBlur(): void {
    if (!document.hasFocus() || useRenaming.getState().key !== key) return;
    // A suggestion that nobody accepted is never written.
    if (typed === undefined) leave();
    else saveThen(leave);
  }

  return (
    <div className="rename-field">
      <input
        ref={input}
        className="field"
        aria-label="Session title"
        aria-describedby={hintId}
        placeholder="Title"
        maxLength={MAX_TITLE_CHARS}
        value={value}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
      />
      <div id={hintId} className="rename-hints" onPointerDown={(event) => event.preventDefault()}>
        {suggestion && suggestion !== value && (
          <button type="button" tabIndex={-1} onClick={() => setTyped(suggestion)}>
            <kbd>↓</kbd> <span className="truncate">Suggested: {suggestion}</span>
          </button>
        )}
        <span>
          <kbd>Enter</kbd> Save
        </span>
        <span>
          <kbd>Tab</kbd> Save, then next untitled
        </span>
        <span>
          <kbd>Esc</kbd> Cancel
        </span>
      </div>
    </div>
  );
}
