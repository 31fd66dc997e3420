import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { MAX_QUERY_CHARS } from "../../shared/limits.ts";
import { formatNumber } from "../../shared/text/format-count.ts";
import { IconButton } from "../ui/Button.tsx";
import type { FindBarState } from "./use-find-bar.ts";
import type { Find } from "./use-find.ts";

const LABELS = {
  session: { bar: "In this session", field: "Find in session" },
  changes: { bar: "In these changes", field: "Find in changes" },
};

type Props = { within: keyof typeof LABELS; bar: FindBarState; find: Find; onClose: () => void };

export function FindBar({ within, bar, find, onClose }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const { request, text, query, lookFor } = bar;
  const { position } = find;
  const step = (by: 1 | -1): void => (query === text ? find.step(by) : lookFor(text));

  useEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [request]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") onClose();
    else if (event.key === "Enter" && event.target === input.current) step(event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
  };

  return (
    <div className="history-bar" role="search" aria-label={LABELS[within].bar} onKeyDown={onKeyDown}>
      <input
        ref={input}
        className="field history-find"
        aria-label={LABELS[within].field}
        placeholder={LABELS[within].field}
        maxLength={MAX_QUERY_CHARS}
        spellCheck={false}
        value={text}
        onChange={(event) => lookFor(event.target.value)}
      />
      <output className="history-find-count">{position && countText(position)}</output>
      <IconButton icon={ChevronUp} label="Previous match" onClick={() => step(-1)} />
      <IconButton icon={ChevronDown} label="Next match" onClick={() => step(1)} />
      <IconButton icon={X} label="Close find" onClick={onClose} />
    </div>
  );
}

function countText({ at, total }: NonNullable<Find["position"]>): string {
  return total === 0 ? "No matches" : `${formatNumber(at + 1)} of ${formatNumber(total)}`;
}
