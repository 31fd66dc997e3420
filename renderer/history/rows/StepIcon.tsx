import {
  Bell,
  Bot,
  Brain,
  CircleHelp,
  FileDiff,
  FilePlus,
  FileText,
  FoldVertical,
  ListChecks,
  SquareTerminal,
  TriangleAlert,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Item } from "../../../shared/model/item.ts";

const TOOL_ICONS = {
  shell: SquareTerminal,
  read: FileText,
  edit: FileDiff,
  patch: FileDiff,
  write: FilePlus,
  todo: ListChecks,
  other: Wrench,
};

export function StepIcon({ item }: { item: Item }): ReactNode {
  if (item.isError || item.kind === "unreadable") return <TriangleAlert />;
  if (item.childKey ?? item.tool?.childId) return <Bot />;
  if (item.kind === "thinking") return <Brain />;
  if (item.kind === "compaction") return <FoldVertical />;
  if (item.kind === "unknown") return <CircleHelp />;
  const Icon = item.tool ? TOOL_ICONS[item.view?.kind ?? "other"] : Bell;
  return <Icon />;
}
