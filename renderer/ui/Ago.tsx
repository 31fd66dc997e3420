import type { ReactNode } from "react";
import { formatAgo, formatMoment } from "./format-time.ts";
import { useNow } from "./use-now.ts";

export function Ago({ at }: { at: number }): ReactNode {
  return (
    <span className="ago" title={formatMoment(at)}>
      {formatAgo(at, useNow(60_000))}
    </span>
  );
}
