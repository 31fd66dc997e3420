import "./palette.css";
import type { LucideIcon } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useState } from "react";
import { MAX_QUERY_CHARS } from "../../shared/limits.ts";
import { Modal } from "./Dialog.tsx";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };

export type PaletteOption = {
  id: string;
  content: ReactNode;
  pick: () => void;
  /** It completes the text, so Tab picks it too. */
  completes?: boolean;
  /** It lengthens the list, which then goes on from the option above it. */
  showsMore?: boolean;
};

type Props = {
  label: string;
  icon: LucideIcon;
  text: string;
  onText: (text: string) => void;
  options: PaletteOption[];
  /** Enter does this in place of picking, unless the person has moved to an option. */
  onEarlyEnter?: () => void;
  /** Shown in place of the list when there are no options. */
  empty: ReactNode;
  footer?: ReactNode;
};

/** A text field over a list that follows it. */
export function Palette(props: Props): ReactNode {
  const { label, icon: Icon, text, onText, options, onEarlyEnter, empty, footer } = props;
  const listId = useId();
  const [moved, setMoved] = useState<{ text: string; id: string }>();
  const movedIndex = moved?.text === text ? options.findIndex(({ id }) => id === moved.id) : -1;
  const active = Math.max(0, movedIndex);
  const activeId = options[active] && `${listId}-${active}`;

  useLayoutEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId, text]);

  function pick(index: number): void {
    const above = options[index - 1];
    if (above && options[index]?.showsMore) setMoved({ text, id: above.id });
    options[index]?.pick();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    const step = STEPS[event.key];
    const option = options[Math.max(0, Math.min(options.length - 1, active + (step ?? 0)))];
    const completion = option?.completes ? option : options.find(({ completes }) => completes);
    if (step !== undefined) setMoved(option && { text, id: option.id });
    else if (event.key === "Enter" && movedIndex < 0 && onEarlyEnter) onEarlyEnter();
    else if (event.key === "Enter") pick(active);
    else if (event.key === "Tab" && !event.shiftKey && completion) completion.pick();
    else return;
    event.preventDefault();
  }

  return (
    <Modal label={label} className="palette" closesEasily>
      <div className="palette-field">
        <Icon />
        <input
          role="combobox"
          aria-label={label}
          aria-autocomplete="list"
          aria-expanded={options.length > 0}
          aria-controls={options.length > 0 ? listId : undefined}
          aria-activedescendant={activeId}
          data-autofocus
          placeholder={label}
          maxLength={MAX_QUERY_CHARS}
          spellCheck={false}
          value={text}
          onChange={(event) => onText(event.target.value)}
          onFocus={(event) => event.target.select()}
          onKeyDown={onKeyDown}
        />
      </div>
      {options.length === 0 ? (
        <p className="palette-empty">{empty}</p>
      ) : (
        <div
          id={listId}
          className="palette-list"
          role="listbox"
          aria-label="Results"
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map(({ id, content }, index) => (
            <div
              key={id}
              id={`${listId}-${index}`}
              className="palette-option"
              role="option"
              aria-selected={index === active}
              onClick={() => pick(index)}
            >
              {content}
            </div>
          ))}
        </div>
      )}
      {footer && <div className="palette-footer">{footer}</div>}
    </Modal>
  );
}
