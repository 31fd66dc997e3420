import { FILTER_NAMES } from "../../../shared/search/query.ts";
import type { Definer } from "./definer.ts";
import { positive, SESSION, withFilters } from "./options.ts";

export function defineBrowsing({ command, run }: Definer): void {
  withFilters(
    command("list", "list sessions, newest first", "list --status aborted", "list --dir ./sessions --json"),
  )
    .option("--archived", "also list archived sessions")
    .action(run(async () => (await import("../commands/list.ts")).list));

  withFilters(
    command("inbox", "list what needs you, most urgent first", "inbox", "inbox --project shop --older"),
  )
    .option("--older", "also list what is over a week old")
    .action(run(async () => (await import("../commands/inbox.ts")).inbox));

  command(
    "show",
    "print a session's loops and why each stopped",
    "show crabtalk:crab_user_3",
    "show ./events.jsonl --json",
  )
    .argument("<session>", SESSION)
    .option("--loop <number>", "only this loop, counting from 1", positive)
    .action(run(async () => (await import("../commands/show.ts")).show));

  command("context", "print what the agent would load next", "context crabtalk:crab_user_3 --json")
    .argument("<session>", SESSION)
    .option("--loop <loop>", "the context of this loop, by number or id, where the format has one for each")
    .action(run(async () => (await import("../commands/context.ts")).context));

  withFilters(
    command(
      "search",
      "find text in every session",
      "search parseConfig",
      `search '"exit code 137"' tool:bash after:2w`,
    ),
  )
    .argument("<query...>", `words, "phrases" and the filters ${FILTER_NAMES.join(": ")}:`)
    .option("--limit <count>", "stop after this many hits", positive)
    .allowUnknownOption()
    .action(run(async () => (await import("../commands/search.ts")).search));
}
