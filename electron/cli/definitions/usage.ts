import { InvalidArgumentError, Option } from "commander";
import { type Dimension, DIMENSIONS } from "../../../shared/model/usage.ts";
import type { Definer } from "./definer.ts";
import { withFilters } from "./options.ts";

export function defineUsage({ command, run }: Definer): void {
  withFilters(
    command(
      "usage",
      "add up tokens and cost, counting each model call once",
      "usage --since 7d",
      "usage --by week,project --csv > usage.csv",
    ),
  )
    .addOption(
      new Option("--by <a,b>", `group by any of ${DIMENSIONS.join(", ")}`)
        .argParser(dimensions)
        .default(["day"], "day"),
    )
    .option("--tz <zone>", "the time zone of the days, such as Europe/Paris")
    .option("--csv", "print the rows for a spreadsheet")
    .action(run(async () => (await import("../commands/usage.ts")).usage));
}

function dimensions(list: string): Dimension[] {
  return [...new Set(list.split(",").map((word) => word.trim()))].map((word) => {
    const found = DIMENSIONS.find((name) => name === word);
    if (!found) throw new InvalidArgumentError(`Each has to be one of ${DIMENSIONS.join(", ")}.`);
    return found;
  });
}
