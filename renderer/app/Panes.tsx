import "./panes.css";
import type { ReactNode } from "react";
import { Overview } from "../overview/Overview.tsx";
import { SessionPane } from "../session/SessionPane.tsx";
import { useSession } from "../store/catalog.ts";
import { useLayout } from "../store/layout.ts";
import { useSelectedKey } from "../store/selection.ts";
import { Divider, SidePane } from "./side-panes.tsx";
import { Fallback } from "./Fallback.tsx";
import { Inspector } from "./reading-panes.tsx";
import { Sidebar } from "./Sidebar.tsx";

export function Panes(): ReactNode {
  const sidebarOpen = useLayout((state) => state.sidebarOpen);
  return (
    <div className="panes">
      {sidebarOpen && (
        <SidePane side="sidebar">
          <Sidebar />
        </SidePane>
      )}
      <Selected />
    </div>
  );
}

function Selected(): ReactNode {
  const key = useSelectedKey();
  const hasSession = useSession(key) !== undefined;
  const sidebarOpen = useLayout((state) => state.sidebarOpen);
  const inspectorOpen = useLayout((state) => state.inspectorOpen) && hasSession;
  return (
    <>
      <main className="panes-centre">
        {sidebarOpen && <Divider side="sidebar" />}
        <div className="pane" data-pane="centre" tabIndex={-1}>
          <Fallback resetBy={key}>
            {key === undefined ? <Overview /> : <SessionPane sessionKey={key} />}
          </Fallback>
        </div>
        {inspectorOpen && <Divider side="inspector" />}
      </main>
      {inspectorOpen && (
        <SidePane side="inspector">
          <Fallback resetBy={key}>
            <Inspector />
          </Fallback>
        </SidePane>
      )}
    </>
  );
}
