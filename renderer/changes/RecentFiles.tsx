import "./recent-files.css";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { ChangeCall, RecentFile } from "../../shared/model/changes.ts";
import { inert } from "../../shared/text/inert.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { useLastAnswer } from "../ipc/use-last-answer.ts";
import { MachineName } from "../machines/MachineName.tsx";
import { OverviewBox } from "../overview/OverviewBox.tsx";
import { ShownTitle } from "../session/ShownTitle.tsx";
import { useAllSessions, useCatalog, useSession } from "../store/catalog.ts";
import { Ago } from "../ui/Ago.tsx";
import { pathLabels } from "../ui/path-labels.ts";
import { useThrottled } from "../ui/use-throttled.ts";
import { FilePath } from "./FilePath.tsx";
import { showCall } from "./show-call.ts";

const REFRESH_MS = 2000;

/**
 * The files come last, so they stand below what is there already and push nothing away under the pointer.
 * Only a clash cannot wait for the reader to scroll.
 */
export function RecentFiles({ children }: { children: ReactNode }): ReactNode {
  const revision = useThrottled(useAllSessions(), REFRESH_MS);
  // Reading the sessions comes first.
  const isComplete = useCatalog((state) => state.complete);
  const answer = useAnswer("recentFiles", isComplete ? {} : null, revision);
  const { value: files = [] } = useLastAnswer(answer);
  return (
    <>
      <Files title="Edited by several agents" files={files.filter(({ clash }) => clash)} />
      {children}
      <Files title="Recently changed files" files={files.filter(({ clash }) => !clash)} />
    </>
  );
}

function Files({ title, files }: { title: string; files: RecentFile[] }): ReactNode {
  if (files.length === 0) return null;
  const byRepository = Map.groupBy(files, ({ repository }) => repository);
  const labels = pathLabels(byRepository.keys());
  return (
    <OverviewBox title={title}>
      {Array.from(byRepository, ([repository, inIt]) => (
        <div key={repository} className="recent-files">
          <h3 className="truncate" title={inert(repository)}>
            {inert(labels.get(repository) ?? repository)}
          </h3>
          <ul className="overview-rows">
            {inIt.map((file) => (
              <FileRow key={file.path} {...file} />
            ))}
          </ul>
        </div>
      ))}
    </OverviewBox>
  );
}

function FileRow({ path, latest, clash }: RecentFile): ReactNode {
  return (
    <li>
      <button type="button" className="recent-file" title={inert(path)} onClick={() => showCall(latest)}>
        <FilePath path={path} />
        <span className="truncate recent-file-session">
          <Title call={latest} />
        </span>
        <Ago at={latest.at} />
      </button>
      {clash && (
        <p className="recent-file-clash">
          <span>
            <TriangleAlert /> {clash.calls.length} live agents are editing this file
            {!clash.inOneCheckout && ", in different worktrees"}:
          </span>
          {clash.calls.map((call) => (
            <button key={call.key} type="button" className="truncate" onClick={() => showCall(call)}>
              <Title call={call} />
            </button>
          ))}
        </p>
      )}
    </li>
  );
}

function Title({ call }: { call: ChangeCall }): ReactNode {
  const session = useSession(call.key);
  if (!session) return null;
  return (
    <>
      <MachineName session={session} /> <ShownTitle session={session} />
    </>
  );
}
