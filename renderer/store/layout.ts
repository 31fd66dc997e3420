import { create } from "zustand";
import { persist } from "zustand/middleware";

type LayoutState = {
  sidebarOpen: boolean;
  sidebarView: "sessions" | "attention";
  inspectorOpen: boolean;
};

export const useLayout = create<LayoutState>()(
  persist((): LayoutState => ({ sidebarOpen: true, sidebarView: "sessions", inspectorOpen: true }), {
    name: "layout",
    version: 1,
  }),
);
