import type { ToolView } from "../model/item.ts";

/** The files that a call reads or changes. */
export function pathsOf(view: ToolView | undefined): string[] {
  return view?.kind === "patch" ? view.paths : view && "path" in view ? [view.path] : [];
}
