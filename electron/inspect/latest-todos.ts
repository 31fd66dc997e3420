import type { Todo } from "../../shared/model/item.ts";
import type { BodyLoader } from "../catalog/reading/body-loader.ts";
import { viewOfTool } from "../sources/kit/tool-view.ts";
import type { OutlineItem } from "../sources/outline.ts";

/** Spares reading the input of every other call. */
const TODO_TOOL = /todo|plan/i;

/** The agent's to-do list as it last wrote it. */
export function latestTodos(items: OutlineItem[], bodies: BodyLoader): Todo[] {
  for (const { tool, label = "", content } of items.toReversed()) {
    if (!tool || !TODO_TOOL.test(label)) continue;
    const view = viewOfTool(label, bodies.body(content).input);
    if (view.kind === "todo") return view.todos;
  }
  return [];
}
