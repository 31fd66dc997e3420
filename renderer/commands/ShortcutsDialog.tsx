import "./shortcuts-dialog.css";
import type { ReactNode } from "react";
import { COMMAND_IDS, COMMANDS } from "../../shared/commands.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { shortcutLabel } from "./keys.ts";

export default function ShortcutsDialog(): ReactNode {
  const byMenu = Map.groupBy(COMMAND_IDS.filter(shortcutLabel), (id) => COMMANDS[id].menu);
  return (
    <Dialog title="Keyboard shortcuts" wide>
      <div className="shortcuts">
        {[...byMenu].map(([menu, ids]) => (
          <div key={menu}>
            <h3>{menu}</h3>
            {ids.map((id) => (
              <p key={id}>
                {COMMANDS[id].label.replace("…", "")} <kbd>{shortcutLabel(id)}</kbd>
              </p>
            ))}
          </div>
        ))}
      </div>
    </Dialog>
  );
}
