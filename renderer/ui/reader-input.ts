const READER_EVENTS = ["wheel", "pointerdown", "keydown"];

/** Hears when the reader takes over a scroller, which `scroll` cannot tell from our own moves. Returns how to stop. */
export function onReaderInput(scroller: HTMLElement, listener: () => void): () => void {
  for (const type of READER_EVENTS) scroller.addEventListener(type, listener, { passive: true });
  return () => {
    for (const type of READER_EVENTS) scroller.removeEventListener(type, listener);
  };
}
