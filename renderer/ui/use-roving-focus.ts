import { type KeyboardEvent, useState } from "react";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

type RovingFocus = {
  /** The button that Tab stops at. */
  current: number;
  setCurrent: (index: number) => void;
  onKeyDown: (event: KeyboardEvent<HTMLElement>) => void;
};

/** Makes a long run of buttons one tab stop, with the arrow keys moving inside it. */
export function useRovingFocus(count: number, initial = count - 1): RovingFocus {
  const [chosen, setCurrent] = useState<number>();
  const current = Math.min(chosen ?? initial, count - 1);
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const step = STEPS[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    event.currentTarget.querySelectorAll("button")[current + step]?.focus();
  };
  return { current, setCurrent, onKeyDown };
}
