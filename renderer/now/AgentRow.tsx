import "./agent-row.css";
import { Columns2, TriangleAlert } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { LiveAgent } from "../../shared/model/inbox.ts";
import { formatTokens } from "../../shared/text/format-count.ts";
import { formatDuration } from "../../shared/text/format-duration.ts";
import { plainText } from "../../shared/text/terminal-text.ts";
import { NeedIcon, NeedLine } from "../inbox/NeedLine.tsx";
import { placeOf, wholeSeconds } from "../session/describe.ts";
import { ShownTitle } from "../session/ShownTitle.tsx";
import { QuietTime } from "../session/Uptime.tsx";
import { useSession, useSourceLabel } from "../store/catalog.ts";
import { openToTheSide, select } from "../store/selection.ts";
import { IconButton } from "../ui/Button.tsx";
import { Sentence } from "../ui/Sentence.tsx";
import { StatusIcon } from "../ui/StatusBadge.tsx";
import { useNow } from "../ui/use-now.ts";
import { SessionCost } from "../usage/SessionCost.tsx";

const QUIET_MS = 60_000;

/** One running agent: who, what it does or needs, and for how long. */
export const AgentRow = memo(function AgentRow({ agent }: { agent: LiveAgent }): ReactNode {
  const { key, loop, call, need, lastWords } = agent;
  const session = useSession(key);
  const source = useSourceLabel(session?.source ?? "");
  if (!session) return null;
  const place = placeOf(session);
  const tool = session.parentKey === undefined ? (session.relative ?? source) : "sub-agent";
  // A stuck agent's need has said it already.
  const findings = agent.findings.filter(
    ({ rule }) => need?.kind !== "stuck" || rule === "context-near-limit",
  );
  return (
    <li className="agent-row">
      <button type="button" onClick={() => select({ key, loop })}>
        {need ? <NeedIcon need={need} /> : <StatusIcon status="running" />}
        <span className="agent-who">
          <ShownTitle session={session} />
          <span className="truncate agent-faint">{place === tool ? tool : `${place} · ${tool}`}</span>
        </span>
        <span className="agent-doing">
          {need ? <NeedLine need={need} /> : <Call call={call} trouble={agent.trouble} />}
          {lastWords && (
            <span className="truncate agent-faint">
              “<Sentence text={lastWords} />”
            </span>
          )}
          {findings.map(({ rule, message }) => (
            <span key={rule} className="truncate agent-warning">
              <TriangleAlert /> <Sentence text={message} />
            </span>
          ))}
        </span>
        <span className="agent-figures">
          <Age
            since={need?.kind === "waiting" ? need.at : (call?.since ?? session.updatedAt)}
            quietSince={session.runningIsInferred && !need ? session.updatedAt : undefined}
          />
          <Context agent={agent} />
          <SessionCost session={session} className="agent-faint" />
        </span>
      </button>
      <IconButton icon={Columns2} label="Open to the side" onClick={() => openToTheSide(key)} />
    </li>
  );
});

function Call({ call, trouble }: Pick<LiveAgent, "call" | "trouble">): ReactNode {
  if (!call && trouble)
    return (
      <span className="truncate agent-warning">
        <TriangleAlert /> The model call failed: {plainText(trouble)}
      </span>
    );
  if (!call) return <span className="agent-call">The model is working</span>;
  return (
    <span className="truncate agent-call">
      {plainText(call.name)} <code>{plainText(call.headline)}</code>
    </span>
  );
}

/** An agent that gives no proof of life is not said to have worked through a long silence. */
function Age({ since, quietSince }: { since: number; quietSince: number | undefined }): ReactNode {
  const now = useNow(1000);
  if (quietSince !== undefined && now - quietSince >= QUIET_MS) return <QuietTime since={quietSince} />;
  return <span>for {formatDuration(wholeSeconds(Math.max(0, now - since)))}</span>;
}

/** A share only where the log states the window's size. */
function Context({ agent: { contextTokens, contextWindowTokens } }: { agent: LiveAgent }): ReactNode {
  if (contextTokens === null) return null;
  const size = contextWindowTokens
    ? `${Math.round((100 * contextTokens) / contextWindowTokens)}% of context`
    : `${formatTokens(contextTokens)} in context`;
  return <span className="agent-faint">{size}</span>;
}
