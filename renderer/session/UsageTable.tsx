import type { ReactNode } from "react";
import type { Tokens } from "../../shared/model/loop.ts";
import type { ModelUsage } from "../../shared/model/session.ts";
import { inert } from "../../shared/text/inert.ts";

const COLUMNS: [keyof Tokens, string][] = [
  ["input", "Input"],
  ["output", "Output"],
  ["cacheRead", "Cache read"],
  ["cacheWrite", "Cache write"],
];

export function UsageTable({ usage }: { usage: ModelUsage[] }): ReactNode {
  return (
    <table>
      <thead>
        <tr>
          <th>Tokens</th>
          {COLUMNS.map(([kind, name]) => (
            <th key={kind}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {usage.map(({ model, tokens }) => (
          <tr key={model}>
            <td>{model === null ? "Unknown model" : inert(model)}</td>
            {COLUMNS.map(([kind]) => (
              <td key={kind}>{tokens[kind].toLocaleString("en")}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
