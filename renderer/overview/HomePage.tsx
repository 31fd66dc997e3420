import "./overview.css";
import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { reclaimFocus } from "../app/pane-focus.ts";
import { type Home, useHome, useSelection } from "../store/selection.ts";
import { onReaderInput } from "../ui/reader-input.ts";

/** The buttons are drawn anew, so the one that had the focus is known by its words and its number among those alike. */
type Place = { topPx: number; focused?: { words: string; number: number } };

const places = new WeakMap<Home, Place>();

/** The scrolling page of Now or Usage. A visit starts at its top, and Back finds it as it was left. */
export function HomePage({
  className = "",
  children,
}: {
  className?: string;
  children: ReactNode;
}): ReactNode {
  const home = useHome();
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (ref.current ? keepPlace(ref.current, home) : undefined), [home]);
  useEffect(() => {
    const { behind, ahead } = useSelection.getState();
    // At launch the keyboard starts from the top of the window.
    if (behind.length + ahead.length > 0) reclaimFocus("centre");
    // The figure that led to this visit is about to go, or lies far below the top.
    if (ref.current?.contains(document.activeElement)) ref.current.focus();
    if (ref.current) restoreFocus(ref.current, places.get(home));
  }, [home]);
  return (
    <div ref={ref} className={`overview ${className}`} tabIndex={-1} data-pane-focus>
      {children}
    </div>
  );
}

/** The boxes arrive one by one, so the place is held until the reader takes over. */
function keepPlace(page: HTMLElement, home: Home): () => void {
  const place = places.get(home);
  const top = place?.topPx ?? 0;
  const arrivals = new MutationObserver(() => {
    page.scrollTop = top;
    restoreFocus(page, place);
  });
  const release = (): void => {
    arrivals.disconnect();
    page.removeAttribute("data-held");
  };
  if (place) arrivals.observe(page, { childList: true, subtree: true });
  page.toggleAttribute("data-held", top > 0);
  page.scrollTop = top;
  const stopListening = onReaderInput(page, release);
  // By the time of the clean-up, the next visit is drawn and has moved the page.
  const stop = useSelection.subscribe(() => {
    if (!page.hasAttribute("data-held"))
      places.set(home, { topPx: page.scrollTop, focused: focusedIn(page) });
  });
  return () => {
    stop();
    release();
    stopListening();
  };
}

const wordsOf = (element: Element): string => element.ariaLabel ?? element.textContent;

function buttonsSaying(page: HTMLElement, words: string): HTMLElement[] {
  return [...page.querySelectorAll("button")].filter((button) => wordsOf(button) === words);
}

function focusedIn(page: HTMLElement): Place["focused"] {
  const button = page.querySelector<HTMLElement>("button:focus");
  if (!button) return undefined;
  const words = wordsOf(button);
  return { words, number: buttonsSaying(page, words).indexOf(button) };
}

/** Only from the page itself: whoever clicked Back may want to click it again. */
function restoreFocus(page: HTMLElement, { focused }: Partial<Place> = {}): void {
  if (focused && document.activeElement === page)
    buttonsSaying(page, focused.words)[focused.number]?.focus({ preventScroll: true });
}
