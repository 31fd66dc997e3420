import "../history/history.css";
import "./changes.css";
import { ArrowLeft, ChevronsDownUp, ChevronsUpDown, FileDiff, FileWarning, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SessionChanges } from "../../shared/model/changes.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { inert } from "../../shared/text/inert.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { useWorkRevision } from "../store/use-work-revision.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { problemText } from "../ui/problem-text.ts";
import { ChangeList } from "./ChangeList.tsx";
import { useListedFileCount } from "./use-file-count.ts";

type Props = { sessionKey: string; loop: number | undefined; onLoop: (loop: number | undefined) => void };

export function Changes({ sessionKey, loop, onLoop }: Props): ReactNode {
  const revision = useWorkRevision(sessionKey);
  const { value, problem } = useAnswer("sessionChanges", { key: sessionKey, loop }, revision);
  useListedFileCount(sessionKey, loop === undefined ? value?.files.length : undefined);
  // The picker keeps its options while another loop is on its way.
  const [loops, setLoops] = useState<SessionChanges["loops"]>([]);
  if (value && value.loops !== loops) setLoops(value.loops);
  const options =
    loop === undefined || loops.some((one) => one.loop === loop) ? loops : [{ loop, prompt: "" }, ...loops];
  const isEmpty = value && value.files.length + value.commits.length + value.pullRequests.length === 0;

  return (
    <div className="changes">
      <div className="history-bar" role="group" aria-label="Changes view">
        <Button variant="quiet" icon={ArrowLeft} command="show-changes" title="Back to the history">
          History
        </Button>
        <select
          aria-label="Changes of"
          value={loop ?? ""}
          onChange={({ target }) => onLoop(target.value === "" ? undefined : Number(target.value))}
        >
          <option value="">Whole session</option>
          {options.map((one) => (
            <option key={one.loop} value={one.loop}>
              {inert(`Loop ${one.loop + 1}${one.prompt && `: ${excerpt(one.prompt, 60)}`}`)}
            </option>
          ))}
        </select>
        {value && !isEmpty && (
          <>
            <IconButton icon={ChevronsUpDown} label="Unfold all files" command="unfold-all" />
            <IconButton icon={ChevronsDownUp} label="Fold all files" command="fold-all" />
            <IconButton icon={Search} label="Find in changes" command="find" />
          </>
        )}
      </div>
      {problem && (
        <EmptyState icon={FileWarning} title="The changes could not be read">
          {problemText(problem)}
        </EmptyState>
      )}
      {isEmpty && (
        <EmptyState
          icon={FileDiff}
          title={`No changes in this ${loop === undefined ? "session" : "loop"}`}
          actions={
            loop !== undefined && <Button onClick={() => onLoop(undefined)}>Show the whole session</Button>
          }
        >
          The log shows no edit, commit or pull request. A command may have changed files without naming them.
        </EmptyState>
      )}
      {value && !isEmpty && <ChangeList key={loop} sessionKey={sessionKey} loop={loop} changes={value} />}
    </div>
  );
}
