import { GitBranch, GitPullRequest } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { SessionDetail, SessionSummary } from "../../shared/model/session.ts";
import { noTokens, sumTokens } from "../../shared/model/sum-tokens.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { tokenFigures } from "../../shared/text/token-figures.ts";
import { inert } from "../../shared/text/inert.ts";
import { waitingText } from "../../shared/text/loop-text.ts";
import { useFileCount } from "../changes/use-file-count.ts";
import { runCommand } from "../commands/registry.ts";
import { openLink } from "../ipc/host.ts";
import { MachineName } from "../machines/MachineName.tsx";
import { TagList } from "../marks/TagList.tsx";
import { useSession } from "../store/catalog.ts";
import { select } from "../store/selection.ts";
import { StatusBadge } from "../ui/StatusBadge.tsx";
import { SessionCost } from "../usage/SessionCost.tsx";
import { shownStatusOf, titleOf } from "./describe.ts";
import { QuietTime, Uptime } from "./Uptime.tsx";
import { useSessionNow } from "./use-running-time.ts";

type Props = { session: SessionSummary; detail: SessionDetail | undefined };

/** The line under a session's title. What the log doesn't state is left out. */
export function SessionFacts({ session, detail }: Props): ReactNode {
  const { branch, pullRequest } = session;
  const usage = detail?.usage ?? [];
  const models = usage.flatMap(({ model }) => model ?? []);
  const figures = tokenFigures(sumTokens(usage) ?? noTokens());
  return (
    <div className="session-facts">
      <span>
        <StatusBadge status={shownStatusOf(session)} />
        {session.statusNote && ` (${session.statusNote})`}
      </span>
      <MachineName session={session} />
      {session.runningIsInferred && <QuietTime since={session.updatedAt} />}
      {branch !== null && (
        <span className="truncate" title={inert(branch)}>
          <GitBranch role="img" aria-label="Branch" /> {inert(branch)}
        </span>
      )}
      {pullRequest && (
        <button type="button" title={pullRequest.url} onClick={() => openLink(pullRequest.url)}>
          <GitPullRequest role="img" aria-label="Pull request" />#{pullRequest.number}
        </button>
      )}
      {models[0] && (
        <span className="truncate" title={inert(models.join(", "))}>
          {inert(models[0])}
          {models.length > 1 && ` +${models.length - 1}`}
        </span>
      )}
      {session.uptimeSecs !== null && <ActiveTime session={session} />}
      {figures.length > 0 && (
        <span title="Tokens. Input includes cache writes; “cached” is what was read from the cache.">
          {figures.map(([count, of], index) => (
            <Fragment key={of}>
              {index > 0 && ", "}
              <b>{count}</b> {of}
            </Fragment>
          ))}
        </span>
      )}
      <SessionCost session={session} className="session-cost" />
      {/* The history is read first. */}
      {detail && <ChangedFiles sessionKey={session.key} />}
      {session.archived && <span>Archived</span>}
      <TagList tags={session.tags} />
      <Relative words="Sub-agent of" sessionKey={session.parentKey} />
      <Relative words="Forked from" sessionKey={detail?.forkedFromKey} />
    </div>
  );
}

function ChangedFiles({ sessionKey }: { sessionKey: string }): ReactNode {
  const count = useFileCount(sessionKey);
  if (!count) return null;
  return (
    <button type="button" title="Show the changes" onClick={() => runCommand("show-changes")}>
      {formatCount(count, "file")} changed
    </button>
  );
}

function ActiveTime({ session }: { session: SessionSummary }): ReactNode {
  const waiting = waitingText(useSessionNow(session).waitingSecs);
  return (
    <span title="Time at work. Waits for you, and silences of over 30 minutes within a loop, are counted apart.">
      <b>
        <Uptime session={session} />
      </b>{" "}
      active
      {waiting && `, ${waiting}`}
    </span>
  );
}

function Relative({ words, sessionKey }: { words: string; sessionKey: string | undefined }): ReactNode {
  const relative = useSession(sessionKey);
  if (!relative) return null;
  return (
    <button type="button" className="truncate" onClick={() => select({ key: relative.key })}>
      {words} {titleOf(relative)}
    </button>
  );
}
