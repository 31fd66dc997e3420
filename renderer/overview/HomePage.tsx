import "./overview.css";
import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { reclaimFocus } from "../app/pane-focus.ts";
import { type Home, useHome, useSelection } from "../store/selection.ts";
import { onReaderInput } from "../ui/reader-input.ts";

const scrolledPx = new WeakMap<Home, number>();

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
  useLayoutEffect(() => (ref.current ? keepScroll(ref.current, home) : undefined), [home]);
  useEffect(() => {
    const { behind, ahead } = useSelection.getState();
    // At launch the keyboard starts from the top of the window.
    if (behind.length + ahead.length > 0) reclaimFocus("centre");
    // The figure that led to this visit is about to go, or lies far below the top.
    if (ref.current?.contains(document.activeElement)) ref.current.focus();
  }, [home]);
  return (
    <div ref={ref} className={`overview ${className}`} tabIndex={-1} data-pane-focus>
      {children}
    </div>
  );
}

/** The boxes arrive one by one, so the place is held until the reader takes over. */
function keepScroll(page: HTMLElement, home: Home): () => void {
  const top = scrolledPx.get(home) ?? 0;
  const arrivals = new MutationObserver(() => (page.scrollTop = top));
  const release = (): void => {
    arrivals.disconnect();
    page.removeAttribute("data-held");
  };
  if (top > 0) arrivals.observe(page, { childList: true, subtree: true });
  page.toggleAttribute("data-held", top > 0);
  page.scrollTop = top;
  const stopListening = onReaderInput(page, release);
  // By the time of the clean-up, the next visit is drawn and has moved the page.
  const stop = useSelection.subscribe(() => {
    if (!page.hasAttribute("data-held")) scrolledPx.set(home, page.scrollTop);
  });
  return () => {
    stop();
    release();
    stopListening();
  };
}
