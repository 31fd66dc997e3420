import { Columns2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Attempt, RelatedAttempt } from "../../shared/model/inspection.ts";
import { formatTokens } from "../../shared/text/format-count.ts";
import { loopDuration } from "../../shared/text/loop-text.ts";
import { plainText } from "../../shared/text/terminal-text.ts";
import { select } from "../store/selection.ts";
import { IconButton } from "../ui/Button.tsx";
import { Sentence } from "../ui/Sentence.tsx";
import { STATUS_WORDS, StatusBadge, StatusIcon } from "../ui/StatusBadge.tsx";
import { Section, type SectionProps } from "./Section.tsx";

const RELATION_WORDS: Record<RelatedAttempt["relation"], string> = {
  continuation: "Continued in",
  retry: "Retried in",
  branch: "Branched into",
  parallel: "Ran beside",
  origin: "Came from",
  next: "Followed by",
};

const MEASURES: [string, (attempt: Attempt) => string | number | null][] = [
  ["Model", ({ model }) => model],
  ["Time", ({ loop }) => loopDuration(loop)],
  ["Turns", ({ turns }) => turns],
  [
    "Calls",
    ({ loop, failedCalls }) =>
      failedCalls > 0 ? `${loop.toolCalls}, ${failedCalls} failed` : loop.toolCalls,
  ],
  ["Files", ({ filesChanged }) => filesChanged],
  ["Context", ({ loop }) => loop.contextTokens && formatTokens(loop.contextTokens)],
  ["Output", ({ tokens }) => tokens && formatTokens(tokens.output)],
  ["Ending", ({ loop, answer }) => loop.cause?.message ?? answer],
];

/** The loops that came of this one, and any of them side by side with it. */
export function Related({ inspection, address }: SectionProps): ReactNode {
  const { related, loop } = inspection;
  // Another go at the same task is compared without being asked.
  const rival = related.find(({ relation }) => relation !== "next" && relation !== "continuation");
  const [choice, setChoice] = useState<number | null>();
  const compared = choice === undefined ? rival : related.find((attempt) => attempt.loop.index === choice);
  if (related.length === 0 && !loop.cause) return null;

  return (
    <Section title="What came next">
      {related.length === 0 && <p className="inspector-facts">No later loop follows from this one.</p>}
      {related.map((attempt) => {
        const { index, status, prompt } = attempt.loop;
        return (
          <div key={index} className="related">
            <button
              type="button"
              className="inspector-entry"
              onClick={() => select({ key: address.key, loop: index })}
            >
              <StatusIcon status={status} />
              <span className="truncate">
                {RELATION_WORDS[attempt.relation]} loop {index + 1}
                <span className="visually-hidden">, {STATUS_WORDS[status]}</span>{" "}
                <span className="muted">{plainText(prompt)}</span>
              </span>
            </button>
            <IconButton
              icon={Columns2}
              label={`Compare with loop ${index + 1}`}
              aria-pressed={attempt === compared}
              onClick={() => setChoice(attempt === compared ? null : index)}
            />
          </div>
        );
      })}
      {compared && (
        <Comparison attempts={[inspection, compared].sort((a, b) => a.loop.index - b.loop.index)} />
      )}
    </Section>
  );
}

function Comparison({ attempts }: { attempts: Attempt[] }): ReactNode {
  return (
    <table className="comparison" aria-label="Two attempts side by side">
      <thead>
        <tr>
          <td />
          {attempts.map(({ loop }) => (
            <th key={loop.index} scope="col">
              Loop {loop.index + 1}
              <StatusBadge status={loop.status} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {MEASURES.filter(([, measure]) => attempts.some(measure)).map(([name, measure]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {attempts.map((attempt) => (
              <td key={attempt.loop.index}>
                <Sentence text={String(measure(attempt) ?? "unknown")} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
