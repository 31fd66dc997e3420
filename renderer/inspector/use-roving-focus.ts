import { type KeyboardEvent, useState } from "react";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

type RovingFocus = {
  /** The button that Tab stops at. */
  current: number;
  setCurrent: (index: number) => void;
  onKeyDown: (event: KeyboardEvent<HTMLElement>) => void;
};

/** Makes a long run of buttons one tab stop, with the arrow keys moving inside it. It starts at the last. */
export function useRovingFocus(count: number): RovingFocus {
  const [chosen, setCurrent] = useState(Infinity);
  const current = Math.min(chosen, count - 1);
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const step = STEPS[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    event.currentTarget.querySelectorAll("button")[current + step]?.focus();
  };
  return { current, setCurrent, onKeyDown };
}
