import { type ReactNode, useRef } from "react";
import { Group, type LayoutChangedMeta, Panel, Separator } from "react-resizable-panels";
import { Overview } from "../overview/Overview.tsx";
import { SessionPane } from "../session/SessionPane.tsx";
import { useSession } from "../store/catalog.ts";
import { useLayout } from "../store/layout.ts";
import { useSelectedKey } from "../store/selection.ts";
import { Fallback } from "./Fallback.tsx";
import { Inspector } from "./reading-panes.tsx";
import { Sidebar } from "./Sidebar.tsx";

export function Panes(): ReactNode {
  const { sidebarOpen, inspectorOpen, sidebarPx, inspectorPx } = useLayout();
  const key = useSelectedKey();
  const hasSession = useSession(key) !== undefined;
  const sidebar = useRef<HTMLDivElement>(null);
  const inspector = useRef<HTMLDivElement>(null);

  function rememberSizes(_layout: unknown, { isUserInteraction }: LayoutChangedMeta): void {
    if (!isUserInteraction) return;
    requestAnimationFrame(() =>
      useLayout.setState({
        sidebarPx: sidebar.current?.offsetWidth ?? sidebarPx,
        inspectorPx: inspector.current?.offsetWidth ?? inspectorPx,
      }),
    );
  }

  return (
    <Group onLayoutChanged={rememberSizes}>
      {sidebarOpen && (
        <>
          <Panel id="sidebar" elementRef={sidebar} {...sidePanel(sidebarPx ?? shareOfWindow(0.25, 330))}>
            <Sidebar />
          </Panel>
          <Separator className="pane-separator" aria-label="Resize the sidebar" />
        </>
      )}
      <Panel id="centre" minSize={380}>
        <main className="pane" data-pane="centre" tabIndex={-1}>
          <Fallback resetBy={key}>
            {key === undefined ? <Overview /> : <SessionPane sessionKey={key} />}
          </Fallback>
        </main>
      </Panel>
      {inspectorOpen && hasSession && (
        <>
          <Separator className="pane-separator" aria-label="Resize the inspector" />
          <Panel
            id="inspector"
            elementRef={inspector}
            {...sidePanel(inspectorPx ?? shareOfWindow(0.25, 360))}
          >
            <div className="pane pane-side" data-pane="inspector" tabIndex={-1}>
              <Fallback resetBy={key}>
                <Inspector />
              </Fallback>
            </div>
          </Panel>
        </>
      )}
    </Group>
  );
}

const MIN_SIDE_PX = 250;

function sidePanel(defaultSize: number) {
  return {
    defaultSize,
    minSize: MIN_SIDE_PX,
    maxSize: "50",
    groupResizeBehavior: "preserve-pixel-size",
  } as const;
}

function shareOfWindow(share: number, maxPx: number): number {
  return Math.max(MIN_SIDE_PX, Math.min(maxPx, Math.round(window.innerWidth * share)));
}
