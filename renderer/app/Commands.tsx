import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { useInboxCommands } from "../inbox/use-inbox-commands.ts";
import { CommandPalette } from "../commands/CommandPalette.tsx";
import { useCommand } from "../commands/registry.ts";
import { call, isDesktop } from "../ipc/client.ts";
import { SearchPalette } from "../search/SearchPalette.tsx";
import { useSessionCommands } from "../session/use-session-commands.ts";
import { useCatalog } from "../store/catalog.ts";
import { showSidebar, type SideFlag, useLayout } from "../store/layout.ts";
import { clearSelection, goBack, goForward, goHome } from "../store/selection.ts";
import { changeSettings, useSettings } from "../store/settings.ts";
import { FILTER_FIELD_ID } from "../tree/FilterBar.tsx";
import { NO_FILTERS } from "../tree/filters.ts";
import { setFilters } from "../tree/tree-state.ts";
import { showDialog, showOverlay } from "../ui/overlay.ts";
import { attempt } from "../ui/toasts.ts";
import { focusNextPane, focusPane, reclaimFocus } from "./pane-focus.ts";

/** Handles the commands that work whichever pane is showing. */
export function Commands(): ReactNode {
  useCommand("open-file", isDesktop ? () => attempt(() => call("chooseAndOpen", { kind: "file" })) : null);
  useCommand(
    "open-folder",
    isDesktop ? () => attempt(() => call("chooseAndOpen", { kind: "folder" })) : null,
  );
  const demo = useCatalog((state) => state.demo);
  useCommand("open-demo", demo ? null : () => switchLibrary("openDemo"));
  useCommand("close-demo", demo === "opened" ? () => switchLibrary("closeDemo") : null);

  // The palettes are in the first bundle: keys typed while one loaded would be lost.
  useCommand("search", () => showOverlay(<SearchPalette />));
  useCommand("command-palette", () => showOverlay(<CommandPalette />));
  useCommand("settings", () => showDialog(import("../settings/SettingsDialog.tsx"), {}));
  useCommand("show-problems", () => showDialog(import("../problems/ProblemsDialog.tsx"), {}));
  useCommand("shortcuts", () => showDialog(import("../commands/ShortcutsDialog.tsx"), {}));

  useCommand("show-overview", () => goHome("now"));
  useCommand("show-usage", () => goHome("usage"));
  useCommand("show-sessions", () => enterSidebar("sessions"));
  useCommand("show-inbox", () => enterSidebar("inbox"));
  useCommand("filter-sessions", () => {
    enterSidebar("sessions");
    document.getElementById(FILTER_FIELD_ID)?.focus();
  });
  useCommand("toggle-sidebar", () => togglePane("sidebarOpen"));
  useCommand("toggle-inspector", () => togglePane("inspectorOpen"));
  useCommand("toggle-theme", toggleTheme);
  useCommand("back", goBack);
  useCommand("forward", goForward);
  useCommand("next-pane", focusNextPane);

  useSessionCommands();
  useInboxCommands();
  return null;
}

function switchLibrary(method: "openDemo" | "closeDemo"): void {
  clearSelection();
  setFilters(NO_FILTERS);
  attempt(() => call(method, {}));
}

function enterSidebar(view: "sessions" | "inbox"): void {
  flushSync(() => showSidebar(view));
  focusPane("sidebar");
}

function togglePane(flag: SideFlag): void {
  flushSync(() => useLayout.setState((now) => ({ [flag]: !now[flag] })));
  reclaimFocus("centre");
}

function toggleTheme(): void {
  const theme = useSettings.getState().settings?.theme ?? "system";
  const isDark = theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
  changeSettings({ theme: isDark ? "light" : "dark" });
}
