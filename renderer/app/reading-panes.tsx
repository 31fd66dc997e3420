import type { ReactNode } from "react";
import { create } from "zustand";
import { attempt } from "../ui/toasts.ts";

// History and inspector bring Markdown, diffs and charts, none of which the first screen needs. They are not
// behind `lazy`, because Suspense holds back what it reveals for 300 ms.
const usePanes = create<{ history?: ReactNode; inspector?: ReactNode }>(() => ({}));

export function loadReadingPanes(): void {
  attempt(async () => {
    const module = await import("../history/History.tsx");
    usePanes.setState({ history: <module.History /> });
  });
  attempt(async () => {
    const module = await import("../inspector/Inspector.tsx");
    usePanes.setState({ inspector: <module.Inspector /> });
  });
}

export function History(): ReactNode {
  return usePanes((state) => state.history);
}

export function Inspector(): ReactNode {
  return usePanes((state) => state.inspector);
}
