/** The current match, if a reader can really see it: not scrolled away, folded or covered. */
export const visibleMatch = (page) =>
  page.evaluate(() => {
    const [range] = CSS.highlights.get("history-current-match") ?? [];
    if (!range) return null;
    const { x, y, height } = range.getBoundingClientRect();
    const isSeen = document.elementFromPoint(x + 1, y + height / 2) === range.startContainer.parentElement;
    return isSeen ? (range as Range).cloneContents().textContent : null;
  });
