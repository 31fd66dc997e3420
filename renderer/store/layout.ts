import { create } from "zustand";
import { persist } from "zustand/middleware";

export type SideFlag = "sidebarOpen" | "inspectorOpen";

type LayoutState = {
  sidebarOpen: boolean;
  sidebarView: "sessions" | "inbox";
  inspectorOpen: boolean;
  /** The side panes that were closed for lack of room. */
  stowed: SideFlag[];
  widthsPx: { sidebar: number; inspector: number };
};

export const useLayout = create<LayoutState>()(
  persist(
    (): LayoutState => ({
      sidebarOpen: true,
      sidebarView: "sessions",
      inspectorOpen: true,
      stowed: [],
      widthsPx: { sidebar: 330, inspector: 350 },
    }),
    {
      name: "layout",
      version: 1,
    },
  ),
);

export function showSidebar(sidebarView: LayoutState["sidebarView"]): void {
  useLayout.setState({ sidebarOpen: true, sidebarView });
}
