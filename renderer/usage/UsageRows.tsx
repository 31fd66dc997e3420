import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { TOKEN_KINDS, type Usage, type UsageRow, type UsageTotal } from "../../shared/model/usage.ts";
import { costText } from "../../shared/text/cost-text.ts";
import { formatNumber } from "../../shared/text/format-count.ts";
import { inert } from "../../shared/text/inert.ts";
import { tokenCell } from "../../shared/text/token-figures.ts";
import { placeOf } from "../session/describe.ts";
import { ShownTitle } from "../session/ShownTitle.tsx";
import { useSession } from "../store/catalog.ts";
import { select } from "../store/selection.ts";
import { Button } from "../ui/Button.tsx";
import { pathLabels } from "../ui/path-labels.ts";
import { CostFigure } from "./CostFigure.tsx";
import { nameOf } from "./names.ts";
import { GROUPINGS, orderOf, pick, type Sort, useUsage } from "./usage-state.ts";

type Props = { usage: Usage; by: keyof typeof GROUPINGS; onMore: () => void };

export function UsageRows({ usage: { rows, rowCount, total }, by, onMore }: Props): ReactNode {
  const { sort, reverse } = orderOf(by, useUsage());
  const columns: [Sort, string][] = [
    ["name", GROUPINGS[by]],
    ["calls", "Calls"],
    ...TOKEN_KINDS,
    ["cost", "Cost"],
  ];
  const rises = (sort === "name") !== reverse;
  const projects = pathLabels(rows.flatMap(({ project }) => project ?? []));
  const labelOf = (row: UsageRow): string =>
    row.project ? inert(projects.get(row.project) ?? row.project) : nameOf(by, row[by]);
  const open = (row: UsageRow): void =>
    by === "session" ? select({ key: row.session ?? "" }) : pick(by, row[by] ?? null);
  const body = useRef<HTMLTableSectionElement>(null);
  const showMore = (): void => {
    // The button goes below the new rows, or for good, and Tab should lead into them.
    body.current?.lastElementChild?.querySelector("button")?.focus({ preventScroll: true });
    onMore();
  };
  return (
    <div className="usage-rows">
      <table>
        <thead>
          <tr>
            {columns.map(([column, label]) => (
              <th key={column} aria-sort={column === sort ? (rises ? "ascending" : "descending") : undefined}>
                <button
                  type="button"
                  onClick={() => useUsage.setState({ sort: column, reverse: column === sort && !reverse })}
                >
                  {label} {column === sort && (rises ? <ArrowUp /> : <ArrowDown />)}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={body}>
          {rows.map((row) => (
            // The button in its first cell serves the keyboard.
            <tr key={row[by]} onClick={() => open(row)}>
              <th scope="row">
                <button type="button" title={by === "project" ? inert(row.project ?? "") : undefined}>
                  {by === "session" ? (
                    <SessionName row={row} />
                  ) : (
                    <span className="truncate">{labelOf(row)}</span>
                  )}
                </button>
              </th>
              <Figures usage={row} />
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">
              Total
              {rowCount > rows.length && (
                <Button variant="quiet" onClick={showMore}>
                  Show more ({formatNumber(rowCount - rows.length)} left)
                </Button>
              )}
            </th>
            <Figures usage={total} />
          </tr>
        </tfoot>
      </table>
    </div>
  );
}

function SessionName({ row }: { row: UsageRow }): ReactNode {
  const session = useSession(row.session ?? undefined);
  if (!session) return <span className="truncate">{inert(row.title ?? "")}</span>;
  return (
    <>
      <ShownTitle session={session} />
      <span className="truncate usage-faint">
        {session.parentKey === undefined ? placeOf(session) : "sub-agent"}
      </span>
    </>
  );
}

function Figures({ usage }: { usage: UsageTotal }): ReactNode {
  // A running total states a cost, and neither the calls nor the tokens behind it.
  const isCounted = usage.calls > 0 || TOKEN_KINDS.some(([kind]) => usage.tokens[kind] > 0);
  return (
    <>
      <td>{usage.calls > 0 ? formatNumber(usage.calls) : "–"}</td>
      {TOKEN_KINDS.map(([kind]) => (
        <td
          key={kind}
          title={isCounted ? tokenCell(usage.tokens, kind, formatNumber, "Not logged") : "Not logged"}
        >
          {isCounted ? tokenCell(usage.tokens, kind) : "–"}
        </td>
      ))}
      <td>
        {costText(usage) === null ? (
          <span title="Part of a total that the log states">–</span>
        ) : (
          <CostFigure cost={usage} />
        )}
      </td>
    </>
  );
}
