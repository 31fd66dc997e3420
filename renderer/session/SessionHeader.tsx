import "./session-header.css";
import { Ellipsis, FoldVertical, Info, Pencil, Star, Undo2 } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import type { SessionSummary } from "../../shared/model/session.ts";
import { inert } from "../../shared/text/inert.ts";
import { runCommand } from "../commands/registry.ts";
import { RenameField } from "../edits/RenameField.tsx";
import { useRenaming } from "../edits/rename.ts";
import { useEditState } from "../edits/use-edit-state.ts";
import { useShownTitle } from "../edits/use-shown-title.ts";
import { ResumeButton } from "../resume/ResumeButton.tsx";
import { useSelectedDetail } from "../store/details.ts";
import { useHasPaneFocus } from "../store/selection.ts";
import { clearPicked } from "../tree/picked.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { EditNotices } from "./EditNotices.tsx";
import { openSessionMenu } from "./session-menu.ts";
import { SessionDetails } from "./SessionDetails.tsx";
import { SessionFacts } from "./SessionFacts.tsx";
import { SessionNotices } from "./SessionNotices.tsx";

export function SessionHeader({ session }: { session: SessionSummary }): ReactNode {
  const detail = useSelectedDetail();
  // With one session on both sides, two title fields would take the keyboard from each other.
  const hasFocus = useHasPaneFocus();
  const renaming = useRenaming((state) => state.key === session.key) && hasFocus;
  const [editState, askAgain] = useEditState(session);
  const [showsDetails, setShowsDetails] = useState(false);
  const detailsId = useId();
  const { title, isSuggested } = useShownTitle(session);
  const refusal = editState?.compactRefusal;

  return (
    <div className="session-header">
      <div className="session-title-line">
        <h1
          className={renaming ? "visually-hidden" : "session-title truncate"}
          title={title}
          data-untitled={session.title === null || undefined}
          onDoubleClick={() => runCommand("rename")}
        >
          {title}
        </h1>
        {isSuggested && !renaming && <span className="session-suggested">suggested</span>}
        {renaming ? (
          <RenameField session={session} />
        ) : (
          // These act on this session, whatever is picked in the tree.
          <div className="session-actions" onClickCapture={clearPicked}>
            <IconButton className="session-rename" icon={Pencil} label="Rename" command="rename" />
            <IconButton icon={Star} label="Star" command="star" aria-pressed={session.starred === true} />
            <IconButton
              icon={Info}
              label="Session details"
              aria-expanded={showsDetails}
              aria-controls={showsDetails ? detailsId : undefined}
              onClick={() => setShowsDetails(!showsDetails)}
            />
            <ResumeButton sessionKey={session.key} />
            <Button
              className="session-compact"
              icon={FoldVertical}
              command="compact"
              aria-disabled={Boolean(refusal)}
              title={refusal ? inert(refusal) : "Shorten what the agent loads next time"}
            >
              <span className="session-action-word">Compact</span>
            </Button>
            {session.undoable && (
              <IconButton
                icon={Undo2}
                label={`Undo ${session.undoable}`}
                command="undo-edit"
                // The second click of a double click would take back the edit before.
                onClick={({ detail: clicks }) => clicks < 2 && runCommand("undo-edit")}
              />
            )}
            <IconButton
              icon={Ellipsis}
              label="More actions"
              aria-haspopup="menu"
              onClick={(event) => openSessionMenu(session, event.currentTarget)}
            />
          </div>
        )}
      </div>
      <SessionFacts session={session} detail={detail} />
      <div className="session-extras">
        <SessionNotices session={session} faults={detail?.faults ?? []}>
          <EditNotices session={session} notices={editState?.notices ?? []} onChange={askAgain} />
        </SessionNotices>
        {showsDetails && detail && <SessionDetails id={detailsId} session={session} detail={detail} />}
      </div>
    </div>
  );
}
