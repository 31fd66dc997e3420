import { Bot, ChevronDown, ChevronRight, Copy, GitCommitHorizontal, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import { editAddressOf } from "../../shared/ipc/ask-diffs.ts";
import type { ChangeCall, FileChange } from "../../shared/model/changes.ts";
import { isBySubAgent, NO_DIFF, NO_HASH } from "../../shared/text/change-text.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { inert } from "../../shared/text/inert.ts";
import { handFocusBack } from "../app/pane-focus.ts";
import { Output } from "../history/content/Output.tsx";
import { copyText, openLink } from "../ipc/host.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { titleOf } from "../session/describe.ts";
import { useSession } from "../store/catalog.ts";
import { IconButton } from "../ui/Button.tsx";
import { formatMoment } from "../ui/format-time.ts";
import { problemText } from "../ui/problem-text.ts";
import { FilePath } from "./FilePath.tsx";
import { hunksOf, shortAddress, shortHash } from "./row-text.ts";
import { showCall } from "./show-call.ts";
import type { Row } from "./rows.ts";

const MAX_OPEN_LINES = 60;

type Props = { row: Row; sessionKey: string; onFold: (path: string) => void };

export function ChangeRow({ row, sessionKey, onFold }: Props): ReactNode {
  switch (row.kind) {
    case "file": {
      const { path, relativePath, changes } = row.file;
      return (
        <button
          ref={handFocusBack}
          type="button"
          className="changes-file"
          aria-expanded={row.isOpen}
          title={inert(path)}
          onClick={() => onFold(path)}
        >
          {row.isOpen ? <ChevronDown /> : <ChevronRight />}
          <FilePath path={relativePath} />
          <span className="changes-count" data-label>
            {formatCount(changes.length, "change")}
          </span>
        </button>
      );
    }
    case "change":
      return <Change sessionKey={sessionKey} change={row.change} prompt={row.prompt} />;
    case "heading":
      return <h2 className="changes-heading">{row.title}</h2>;
    case "commit": {
      const { sha, subject, loop, call } = row.commit;
      return (
        <div className="changes-line">
          <GitCommitHorizontal />
          {sha && <code>{shortHash(sha)} </code>}
          <span className="truncate" title={inert(subject)}>
            {inert(subject)}
          </span>
          {sha ? (
            <IconButton icon={Copy} label="Copy hash" onClick={() => copyText(sha, "the hash")} />
          ) : (
            <span className="changes-remark" data-label>
              {NO_HASH}
            </span>
          )}
          <CallLink sessionKey={sessionKey} loop={loop} call={call} />
        </div>
      );
    }
    case "pull-request": {
      const { url, loop, call } = row.pullRequest;
      return (
        <div className="changes-line">
          <GitPullRequest />
          <button type="button" className="changes-link truncate" title={url} onClick={() => openLink(url)}>
            {shortAddress(url)}
          </button>
          {call && loop !== undefined && <CallLink sessionKey={sessionKey} loop={loop} call={call} />}
        </div>
      );
    }
  }
}

function Change({
  sessionKey,
  change,
  prompt,
}: {
  sessionKey: string;
  change: FileChange;
  prompt?: string;
}): ReactNode {
  const { how, call } = change;
  const { value, problem } = useAnswer("diffs", how === "edited" ? { edits: [editAddressOf(change)] } : null);
  const diff = value?.[0];
  const isLoading = how === "edited" && !value && !problem;
  const note = problem ? problemText(problem) : diff ? diff.note : !isLoading && NO_DIFF[how];
  return (
    <div className="change" aria-busy={isLoading}>
      <div className="change-origin">
        <p data-label>
          <CallLink sessionKey={sessionKey} loop={change.loop} call={call} />
          {diff && diff.added > 0 && <span className="change-added">+{diff.added}</span>}
          {diff && Boolean(diff.removed) && <span className="change-removed">−{diff.removed}</span>}
        </p>
        {prompt && <p className="change-prompt">{inert(prompt)}</p>}
      </div>
      <div>
        {note && (
          <p className="change-note" data-label>
            {inert(note)}
          </p>
        )}
        {diff && (
          <Output
            text={hunksOf(diff)}
            language="diff"
            startsOpen={diff.added + (diff.removed ?? 0) <= MAX_OPEN_LINES}
          />
        )}
      </div>
    </div>
  );
}

function CallLink({
  sessionKey,
  loop,
  call,
}: {
  sessionKey: string;
  loop: number;
  call: ChangeCall;
}): ReactNode {
  const subAgent = useSession(call.key === sessionKey ? undefined : call.key);
  return (
    <button
      type="button"
      className="changes-link changes-call"
      data-label
      title={`Show the call, made ${formatMoment(call.at)}${subAgent ? ` by ${titleOf(subAgent)}` : ""}`}
      onClick={() => showCall(call)}
    >
      Loop {loop + 1}
      {isBySubAgent(call, sessionKey) && (
        <>
          {" "}
          <Bot /> sub-agent
        </>
      )}
    </button>
  );
}
