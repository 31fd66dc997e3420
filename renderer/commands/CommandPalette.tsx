import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { COMMAND_IDS, COMMANDS, type CommandId } from "../../shared/commands.ts";
import { closeOverlay } from "../ui/overlay.ts";
import { Palette, type PaletteOption } from "../ui/Palette.tsx";
import { shortcutLabel } from "./keys.ts";
import { isAvailable, runCommand } from "./registry.ts";

export function CommandPalette(): ReactNode {
  const [text, setText] = useState("");
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const labelOf = (id: CommandId): string => COMMANDS[id].label.toLowerCase();
  const leads = (id: CommandId): number => Number(labelOf(id).startsWith(words[0] ?? ""));
  const ids = COMMAND_IDS.filter((id) => id !== "command-palette" && isAvailable(id))
    .filter((id) => words.every((word) => `${labelOf(id)} ${id}`.includes(word)))
    .sort((a, b) => leads(b) - leads(a));
  return (
    <Palette
      label="Run a command"
      icon={ChevronRight}
      text={text}
      onText={setText}
      options={ids.map(optionFor)}
      empty="No command matches."
    />
  );
}

function optionFor(id: CommandId): PaletteOption {
  const shortcut = shortcutLabel(id);
  return {
    id,
    content: (
      <>
        {COMMANDS[id].label} {shortcut && <kbd>{shortcut}</kbd>}
      </>
    ),
    pick: () => {
      closeOverlay();
      runCommand(id);
    },
  };
}
