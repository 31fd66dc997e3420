import "./top-bar.css";
import {
  ArrowLeft,
  ArrowRight,
  ChartColumn,
  Command,
  LayoutDashboard,
  PanelLeft,
  PanelRight,
  Search,
  Settings,
} from "lucide-react";
import type { ReactNode } from "react";
import { shortcutLabel } from "../commands/keys.ts";
import { useLayout } from "../store/layout.ts";
import { useSelection } from "../store/selection.ts";
import { Button, IconButton } from "../ui/Button.tsx";

export function TopBar(): ReactNode {
  const sidebarOpen = useLayout((state) => state.sidebarOpen);
  const inspectorOpen = useLayout((state) => state.inspectorOpen);
  const view = useSelection(({ selection, home }) => (selection ? undefined : home.view));
  const canInspect = useSelection((state) => state.selection !== null || state.other !== null);
  const canGoBack = useSelection((state) => state.behind.length > 0);
  const canGoForward = useSelection((state) => state.ahead.length > 0);
  return (
    <header className="top-bar">
      <div className="top-bar-side">
        <IconButton icon={PanelLeft} label="Sidebar" command="toggle-sidebar" aria-expanded={sidebarOpen} />
        <IconButton icon={ArrowLeft} label="Back" command="back" aria-disabled={!canGoBack} />
        <IconButton icon={ArrowRight} label="Forward" command="forward" aria-disabled={!canGoForward} />
        <Button variant="quiet" icon={LayoutDashboard} command="show-overview" aria-pressed={view === "now"}>
          <span className="top-bar-word">Now</span>
        </Button>
        <Button variant="quiet" icon={ChartColumn} command="show-usage" aria-pressed={view === "usage"}>
          <span className="top-bar-word">Usage</span>
        </Button>
      </div>
      <Button className="top-bar-search" icon={Search} command="search">
        <span className="top-bar-word">Search all sessions</span>
        <kbd>{shortcutLabel("search")}</kbd>
      </Button>
      <div className="top-bar-side">
        <IconButton icon={Command} label="Commands" command="command-palette" />
        <IconButton icon={Settings} label="Settings" command="settings" />
        <IconButton
          icon={PanelRight}
          label="Inspector"
          command="toggle-inspector"
          aria-expanded={inspectorOpen && canInspect}
          disabled={!canInspect}
        />
      </div>
    </header>
  );
}
