import type { ReactNode } from "react";
import type { ModelUsage } from "../../shared/model/session.ts";
import { TOKEN_KINDS } from "../../shared/model/usage.ts";
import { formatNumber } from "../../shared/text/format-count.ts";
import { inert } from "../../shared/text/inert.ts";
import { tokenCell } from "../../shared/text/token-figures.ts";

export function UsageTable({ usage }: { usage: ModelUsage[] }): ReactNode {
  return (
    <div className="session-tokens" role="group" aria-label="Tokens by model" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th>Tokens</th>
            {TOKEN_KINDS.map(([kind, name]) => (
              <th key={kind}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {usage.map(({ model, tokens }) => (
            <tr key={model}>
              <td>{model === null ? "Unknown model" : inert(model)}</td>
              {TOKEN_KINDS.map(([kind]) => (
                <td key={kind}>{tokenCell(tokens, kind, formatNumber)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
