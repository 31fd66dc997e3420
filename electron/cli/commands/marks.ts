import { ProblemError } from "../../../shared/problem.ts";
import { currentHost } from "../../files/host.ts";
import { filesNamed } from "../../service/file-named.ts";
import { type CommonOptions, connect, type Connection } from "../connection.ts";
import { warnOfNotices } from "../notices.ts";
import { plain, printJson, printLines } from "../output.ts";

type OnOrOff = CommonOptions & { off?: boolean };
type Done = (verb: string, keys: string[]) => void;

export function star(names: string[], options: OnOrOff & { replaceCopy?: boolean }): Promise<number> {
  return mark(names, options, async (service, keys, done) => {
    for (const key of keys) {
      await (options.replaceCopy
        ? service.ask("replaceCopy", { key })
        : service.ask("star", { key, starred: !options.off }));
      done(options.replaceCopy ? "Replaced the copy of" : options.off ? "Unstarred" : "Starred", [key]);
    }
    // A copy that was named may no longer be listed.
    for (const { key } of (await service.ask("sessions", {})).sessions)
      if (keys.includes(key)) await warnOfNotices(service, key);
  });
}

export function archive(names: string[], options: OnOrOff): Promise<number> {
  return mark(names, options, async (service, keys, done) => {
    await service.ask("archive", { keys, archived: !options.off });
    done(options.off ? "Unarchived" : "Archived", keys);
  });
}

export function tag(
  names: string[],
  options: CommonOptions & { add?: string[]; remove?: string[] },
): Promise<number> {
  const { add = [], remove = [] } = options;
  if (add.length + remove.length === 0)
    throw new ProblemError("invalid-input", "No tag was named.", "Name one with --add or --remove.");
  return mark(names, options, async (service, keys, done) => {
    await service.ask("tag", { changes: keys.map((key) => ({ key, add, remove })) });
    done(add.length > 0 ? "Tagged" : "Untagged", keys);
  });
}

/** Every name is looked up first, so that a wrong one changes nothing. */
async function mark(
  names: string[],
  options: CommonOptions,
  change: (service: Connection, keys: string[], done: Done) => Promise<void>,
): Promise<number> {
  const paths = filesNamed(names, currentHost());
  await using service = await connect(
    options,
    paths.filter((path) => path !== null),
  );
  const found = names.map(async (name, index) =>
    paths[index] ? service.keyAt(paths[index]) : service.ask("findKey", { name }),
  );
  const keys = [...new Set(await Promise.all(found))];
  const lines: string[] = [];
  try {
    await change(service, keys, (verb, changed) =>
      lines.push(...changed.map((key) => plain(`${verb} ${key}`))),
    );
  } finally {
    // Only now, since a closed pipe ends the command.
    if (!options.json) await printLines(lines);
  }
  if (options.json) await printJson(keys.map((key) => ({ key })));
  return 0;
}
