import { type ComponentType, createElement, type ReactNode } from "react";
import { create } from "zustand";
import { attempt } from "../ui/toasts.ts";

// History and inspector bring Markdown, diffs and charts, none of which the first screen needs. They are not
// behind `lazy`, because Suspense holds back what it reveals for 300 ms.
const usePanes = create<{ history?: ReactNode; inspector?: ReactNode }>(() => ({}));

export function loadReadingPanes(): void {
  const modules = import.meta.glob<{ History?: ComponentType; Inspector?: ComponentType }>([
    "../history/History.tsx",
    "../inspector/Inspector.tsx",
  ]);
  for (const load of Object.values(modules)) {
    attempt(async () => {
      const panes = await load();
      if (panes.History) usePanes.setState({ history: createElement(panes.History) });
      if (panes.Inspector) usePanes.setState({ inspector: createElement(panes.Inspector) });
    });
  }
}

export function History(): ReactNode {
  return usePanes((state) => state.history);
}

export function Inspector(): ReactNode {
  return usePanes((state) => state.inspector);
}
