import "./hit-row.css";
import { memo, type ReactNode } from "react";
import type { SearchHit, Snippet } from "../../shared/model/search.ts";
import { inert } from "../../shared/text/inert.ts";
import { isReport } from "../../shared/text/shown-markdown.ts";
import { placeOf, shownStatusOf, titleOf } from "../session/describe.ts";
import { useSession } from "../store/catalog.ts";
import { Ago } from "../ui/Ago.tsx";
import { STATUS_WORDS, StatusIcon } from "../ui/StatusBadge.tsx";

/** A snippet may hold only one end of some bold text, so each end is known by its neighbours. */
const HEADING_OR_BOLD = /(?<=^|[\s…])(#{2,6} |\*\*(?=[^\s*/]))|(?<=[^\s*/])\*\*(?=$|[\s…:,.;)])/g;

type Props = { hit: SearchHit; /** The hit above is in the same session. */ follows: boolean };

export const HitRow = memo(function HitRow({ hit, follows }: Props): ReactNode {
  const session = useSession(hit.key);
  const status = session ? shownStatusOf(session) : "empty";
  return (
    <span className="hit">
      <span className={follows ? "visually-hidden" : "hit-session"}>
        <StatusIcon status={status} />
        <span className="truncate hit-title">{session ? titleOf(session) : inert(hit.key)}</span>
        <span className="visually-hidden"> {STATUS_WORDS[status]} </span>
        {session && <span className="truncate">{placeOf(session)}</span>}{" "}
        {session && <Ago at={session.updatedAt} />}
      </span>
      <span className="hit-snippet">{marked(hit.snippet, isProse(hit))}</span>
      <span className="hit-place truncate">
        {inert(hit.kind === "tool" || isProse(hit) ? (hit.label ?? hit.kind) : hit.kind)}
        {hit.address && hit.address.loop >= 0 && ` · loop ${hit.address.loop + 1}`}
      </span>
    </span>
  );
});

function isProse({ kind, label }: SearchHit): boolean {
  return (
    kind !== "title" &&
    kind !== "verdict" &&
    (kind === "reply" || kind === "thinking" || isReport({ kind, label }))
  );
}

function marked({ text, marks }: Snippet, hidesSigns: boolean): ReactNode[] {
  // Markdown's signs are first blanked out, so that the marks keep their places.
  const blanked = hidesSigns ? text.replace(HEADING_OR_BOLD, (signs) => "\0".repeat(signs.length)) : text;
  const between = (from: number, to?: number): string => inert(blanked.slice(from, to).replaceAll("\0", ""));
  const parts: ReactNode[] = [];
  let done = 0;
  for (const [start, end] of marks) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    parts.push(between(done, from), <mark key={from}>{inert(text.slice(from, end))}</mark>);
    done = end;
  }
  return [...parts, between(done)];
}
