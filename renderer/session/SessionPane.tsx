import { FileQuestionMark, FileWarning } from "lucide-react";
import type { ReactNode } from "react";
import { History } from "../app/reading-panes.tsx";
import { useChangesView } from "../changes/use-changes-view.tsx";
import { useCatalog, useSession } from "../store/catalog.ts";
import { refreshDetail, useDetails } from "../store/details.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState, Looking } from "../ui/EmptyState.tsx";
import { problemText } from "../ui/problem-text.ts";
import { SessionHeader } from "./SessionHeader.tsx";

export function SessionPane({ sessionKey }: { sessionKey: string }): ReactNode {
  const session = useSession(sessionKey);
  const problem = useDetails((state) => state.problems.get(sessionKey));
  const complete = useCatalog((state) => state.complete);
  const changes = useChangesView();

  if (!session) {
    if (!complete || !problem) return <Looking what="this session" />;
    return (
      <>
        <h1 className="visually-hidden">Missing session</h1>
        <EmptyState
          icon={FileQuestionMark}
          title="This session is no longer here"
          actions={<Button command="show-overview">Go to Now</Button>}
        >
          Its file was deleted, or is not in a folder that Loopscope watches.
        </EmptyState>
      </>
    );
  }
  return (
    <>
      <SessionHeader key={sessionKey} session={session} />
      <div className="pane-fill">
        {problem ? (
          <EmptyState
            icon={FileWarning}
            title="This session could not be opened"
            actions={<Button onClick={() => refreshDetail(sessionKey)}>Try again</Button>}
          >
            {problemText(problem)}
          </EmptyState>
        ) : (
          (changes ?? <History />)
        )}
      </div>
    </>
  );
}
