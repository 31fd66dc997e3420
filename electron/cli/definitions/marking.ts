import { Option } from "commander";
import type { Definer } from "./definer.ts";
import { collect, SESSION } from "./options.ts";

export function defineMarking({ command, run }: Definer): void {
  command(
    "star",
    "star sessions, which keeps a copy of each",
    "star pi:01a2 codex:019d",
    "star pi:01a2 --off",
  )
    .argument("<session...>", SESSION)
    .option("--off", "unstar them")
    .addOption(
      new Option(
        "--replace-copy",
        "replace a kept copy that differs from its log; this cannot be undone",
      ).conflicts("off"),
    )
    .action(run(async () => (await import("../commands/marks.ts")).star));

  command(
    "archive",
    "hide sessions from the list and the inbox until they go on",
    "archive pi:01a2 codex:019d",
    "archive pi:01a2 --off",
  )
    .argument("<session...>", SESSION)
    .option("--off", "bring them back")
    .action(run(async () => (await import("../commands/marks.ts")).archive));

  command("tag", "add tags to sessions, or remove them", "tag pi:01a2 codex:019d --add billing --remove todo")
    .argument("<session...>", SESSION)
    .option("--add <tag>", "add this tag (repeatable)", collect)
    .option("--remove <tag>", "remove this tag (repeatable)", collect)
    .action(run(async () => (await import("../commands/marks.ts")).tag));
}
