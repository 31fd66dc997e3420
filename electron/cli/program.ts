import { Command, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { defineBrowsing } from "./definitions/browsing.ts";
import { defineChanges } from "./definitions/changes.ts";
import { defineChecking } from "./definitions/checking.ts";
import { defineEditing } from "./definitions/editing.ts";
import { defineHandoff } from "./definitions/handoff.ts";
import { definePush } from "./definitions/push.ts";
import { defineMcp } from "./definitions/mcp.ts";
import { defineMachines } from "./definitions/machines.ts";
import { defineMarking } from "./definitions/marking.ts";
import { defineRecording } from "./definitions/recording.ts";
import { defineResuming } from "./definitions/resuming.ts";
import { defineSharing } from "./definitions/sharing.ts";
import { defineUsage } from "./definitions/usage.ts";
import { definerFor, examples } from "./definitions/definer.ts";
import { collect } from "./definitions/options.ts";
import { exitQuietlyOnClosedPipe } from "./output.ts";

/** In the order of the help. */
const GROUPS = [
  defineBrowsing,
  defineUsage,
  defineChanges,
  defineEditing,
  defineResuming,
  defineHandoff,
  defineMarking,
  defineSharing,
  definePush,
  defineMcp,
  defineMachines,
  defineRecording,
  defineChecking,
];

/** Every command with its flags and help. */
export function createProgram(finish: (status: number) => void): Command {
  const program = new Command("loopscope")
    .description("See what your local AI agents did and why they stopped. With no command, opens the window.")
    .usage("[options] [command | files and folders to open]")
    .version(packageJson.version)
    .option("--dir <path>", "read this folder or file instead of the usual folders (repeatable)", collect)
    .option("--demo", "use a scratch copy of the demo sessions")
    .option("--json", "print one JSON value")
    // Chromium demands this switch of root, also when the packaged app runs a subcommand.
    .addOption(new Option("--no-sandbox").hideHelp())
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see the usage.")
    .addHelpText(
      "after",
      examples("list --status failed", "show claude-code:6513 --demo", `search '"connection reset"'`),
    )
    .exitOverride()
    // These have to outlive their reader, or the rest of a recording or of an edit would be lost.
    .hook("preAction", (_program, action) =>
      ["record", "stdio"].includes(action.name()) ? undefined : exitQuietlyOnClosedPipe(),
    );

  const definer = definerFor(program, finish);
  for (const define of GROUPS) define(definer);
  return program;
}
