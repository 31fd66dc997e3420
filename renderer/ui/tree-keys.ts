const ROWS_PER_PAGE = 10;

export type TreeRow = {
  /** From 1, as are positions. */
  level: number;
  position: number;
  siblings: number;
  /** Undefined for a row with nothing under it. */
  expanded?: boolean;
};

type TreeAction<Row> = { kind: "move" | "toggle" | "activate"; row: Row | undefined };

/** What a key does in a tree, after the WAI-ARIA tree pattern. Undefined for a key that isn't the tree's. */
export function treeKeyAction<Row extends TreeRow>(
  key: string,
  rows: Row[],
  cursor: number,
): TreeAction<Row> | undefined {
  const row = rows[cursor];
  const moveTo = (index: number): TreeAction<Row> => ({
    kind: "move",
    row: rows[Math.max(0, Math.min(rows.length - 1, index))],
  });
  switch (key) {
    case "ArrowDown":
      return moveTo(cursor + 1);
    case "ArrowUp":
      return moveTo(cursor - 1);
    case "PageDown":
      return moveTo(cursor + ROWS_PER_PAGE);
    case "PageUp":
      return moveTo(cursor - ROWS_PER_PAGE);
    case "Home":
      return moveTo(0);
    case "End":
      return moveTo(rows.length);
    case "ArrowRight":
      if (row?.expanded) return moveTo(cursor + 1);
      return { kind: "toggle", row: row?.expanded === false ? row : undefined };
    case "ArrowLeft":
      if (!row || row.expanded) return { kind: "toggle", row };
      return {
        kind: "move",
        row: rows.findLast((other, index) => index < cursor && other.level < row.level),
      };
    case "Enter":
    case " ":
      return { kind: "activate", row };
    default:
      return undefined;
  }
}
