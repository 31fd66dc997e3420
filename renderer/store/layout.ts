import { create } from "zustand";
import { persist } from "zustand/middleware";

type LayoutState = {
  sidebarOpen: boolean;
  sidebarView: "sessions" | "attention";
  inspectorOpen: boolean;
  /** Set once the person has resized the pane. */
  sidebarPx?: number;
  inspectorPx?: number;
};

export const useLayout = create<LayoutState>()(
  persist((): LayoutState => ({ sidebarOpen: true, sidebarView: "sessions", inspectorOpen: true }), {
    name: "layout",
    version: 1,
  }),
);

export function showSidebar(sidebarView: LayoutState["sidebarView"]): void {
  useLayout.setState({ sidebarOpen: true, sidebarView });
}
