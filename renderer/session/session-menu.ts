import type { SessionSummary } from "../../shared/model/session.ts";
import { type MenuAnchor, type MenuEntry, openMenu } from "../ui/menus.ts";

/** Its commands act on the selection, so the caller selects the session first. */
export function openSessionMenu(session: SessionSummary, anchor: MenuAnchor, first: MenuEntry[] = []): void {
  openMenu("Session actions", anchor, [
    { entries: first },
    {
      entries: [
        { command: "rename" },
        { command: "compact" },
        { command: "undo-edit", label: session.undoable === "compact" ? "Undo Compact" : "Undo Rename" },
        { command: "star", label: session.starred ? "Unstar" : "Star" },
      ],
    },
    { entries: [{ command: "copy-handoff" }, { command: "copy-resume" }, { command: "copy-path" }] },
    { entries: [{ command: "export" }, { command: "reveal" }] },
  ]);
}
