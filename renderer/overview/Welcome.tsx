import { FolderOpen, Play, Telescope, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { isDesktop } from "../ipc/client.ts";
import { WatchedFolders } from "../settings/WatchedFolders.tsx";
import { refreshCatalog, useCatalog } from "../store/catalog.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState, Looking } from "../ui/EmptyState.tsx";
import { problemText } from "../ui/problem-text.ts";

/** The overview while there is no session to show. */
export function Welcome(): ReactNode {
  return (
    <>
      <h1 className="visually-hidden">Loopscope</h1>
      <Message />
    </>
  );
}

function Message(): ReactNode {
  const { sessions, complete, failure, folders, sources } = useCatalog();
  if (failure) {
    const retry = <Button onClick={refreshCatalog}>Try again</Button>;
    return (
      <EmptyState icon={Unplug} title="The sessions could not be listed" actions={retry}>
        {problemText(failure)}
      </EmptyState>
    );
  }
  if (!complete || sessions.size > 0) return <Looking what="sessions" />;
  const actions = (
    <>
      <Button variant="primary" icon={Play} command="open-demo">
        Open the demo
      </Button>
      {isDesktop && (
        <Button icon={FolderOpen} command="open-folder">
          Open a folder…
        </Button>
      )}
    </>
  );
  const tools = new Intl.ListFormat("en", { type: "disjunction" }).format(sources.map(({ label }) => label));
  return (
    <EmptyState icon={Telescope} title="No sessions yet" actions={actions}>
      <p>Run {tools}, and its session appears here as it works.</p>
      <WatchedFolders folders={folders} noun="folder" />
    </EmptyState>
  );
}
