import { type Command, InvalidArgumentError, Option } from "commander";
import { STATUSES_AND_CAUSES } from "../../../shared/model/status.ts";
import { parsePeriod } from "../../../shared/search/query.ts";

export const SESSION = "a key, the start of one, or a file's path";

export function withFilters(command: Command): Command {
  return command
    .addOption(
      repeatable(
        new Option("--status <status>", "only sessions with a loop of this status or cause").choices(
          STATUSES_AND_CAUSES,
        ),
      ),
    )
    .option("--source <name>", "only sessions of this source", collect)
    .option("--project <text>", "only sessions whose folder or repository has this in its path", collect)
    .option("--branch <name>", "only sessions on this branch", collect)
    .option("--machine <name>", "only sessions of this machine; local is this one", collect)
    .option("--since <date>", "only from this day on, such as 2026-03-14 or 7d", date)
    .option("--until <date>", "only up to and including this day", date)
    .option("--tag <tag>", "only sessions with this tag", collect)
    .option("--starred", "only starred sessions");
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** An option has one parser, so this one goes on to call that which checks its choices. */
function repeatable(option: Option): Option {
  const check = option.parseArg;
  return option.argParser((value, earlier?: string[]) => collect(check?.(value, value) ?? value, earlier));
}

function date(value: string): string {
  if (!parsePeriod(value, Date.now()))
    throw new InvalidArgumentError(
      "It has to be a date such as 2026-03-14, 2026-03, today, yesterday, 7d or 2w.",
    );
  return value;
}

export function port(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65535)
    throw new InvalidArgumentError("It has to be a whole number up to 65535.");
  return Number(value);
}

export function positive(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("It has to be a whole number from 1 up.");
  return Number(value);
}
