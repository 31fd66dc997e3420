import { type ReactNode, useState } from "react";
import type { CompactDraft, ContextSizes } from "../../shared/model/drafts.ts";
import { formatTokens } from "../../shared/text/format-count.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { useThrottled } from "../ui/use-throttled.ts";

const MEASURE_EVERY_MS = 400;

type Props = { sessionKey: string; draft: CompactDraft | undefined; typed: string | undefined };

/** The context before and after, measured again as the summary is edited. */
export function SizeBars(props: Props): ReactNode {
  const sizes = useSizes(props);
  const largest = sizes ? Math.max(sizes.beforeTokens, sizes.afterTokens, 1) : 1;
  const bar = (name: string, tokens: number | undefined): ReactNode => (
    <div className="compact-size">
      <span>{name}</span>
      <span className="compact-bar">
        <span style={{ width: `${((tokens ?? 0) / largest) * 100}%` }} />
      </span>
      <span>{tokens === undefined ? "…" : `about ${formatTokens(tokens)} tokens`}</span>
    </div>
  );
  return (
    <div className="compact-sizes" role="group" aria-label="Context size">
      {bar("Before", sizes?.beforeTokens)}
      {bar("After", sizes?.afterTokens)}
      <p className="muted">
        {sizes && sizes.afterTokens >= sizes.beforeTokens && <b>This summary makes it no smaller. </b>}
        <span className="compact-sizes-note">
          Where the log has the model’s own counts, both sizes start from them and include the agent’s
          instructions and tools, which stay. Otherwise they are estimates of the messages alone.
        </span>
      </p>
    </div>
  );
}

function useSizes({ sessionKey: key, draft, typed }: Props): ContextSizes | undefined {
  const summary = useThrottled(typed?.trim(), MEASURE_EVERY_MS);
  const measured = useAnswer("measureCompact", summary ? { key, summary } : null, draft?.basis).value;
  const [latest, setLatest] = useState(measured);
  if (measured && measured !== latest) setLatest(measured);
  return typed === undefined ? draft : (latest ?? draft);
}
