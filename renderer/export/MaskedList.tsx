import "./masked-list.css";
import type { ReactNode } from "react";
import { countMasked } from "../../shared/model/masking.ts";
import { formatCount, formatNumber } from "../../shared/text/format-count.ts";
import { useAnswer } from "../ipc/use-answer.ts";

const MAX_ROWS = 200;

type Props = { sessionKey: string; loop: number | undefined };

/** What the export will mask, by name and never by value. */
export function MaskedList({ sessionKey, loop }: Props): ReactNode {
  const { value: masked, problem } = useAnswer("secretsToMask", { key: sessionKey, loop });
  const unlisted = countMasked(masked?.slice(MAX_ROWS) ?? []);
  let status = problem?.message ?? "Looking for secrets…";
  if (masked?.length === 0) status = "No secrets found.";
  else if (masked) status = `${formatCount(countMasked(masked), "secret")} will be masked.`;
  return (
    <div className="masked-list">
      <p role="status">{status}</p>
      {masked && masked.length > 0 && (
        <div className="masked-rows" role="group" aria-label="Secrets to mask" tabIndex={0}>
          <table>
            <thead>
              <tr>
                <th>Name</th>
                <th>Kind</th>
                <th>Count</th>
              </tr>
            </thead>
            <tbody>
              {masked.slice(0, MAX_ROWS).map(({ kind, name, count }) => (
                <tr key={`${kind} ${name}`}>
                  <td title={name}>{name}</td>
                  <td>{kind}</td>
                  <td>{formatNumber(count)}</td>
                </tr>
              ))}
              {unlisted > 0 && (
                <tr>
                  <td colSpan={2}>Under other names</td>
                  <td>{formatNumber(unlisted)}</td>
                </tr>
              )}
            </tbody>
          </table>
        </div>
      )}
    </div>
  );
}
