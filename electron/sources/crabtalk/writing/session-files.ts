import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ProblemError } from "../../../../shared/problem.ts";
import { errorCode } from "../../../files/file-errors.ts";
import { metaIfReadable } from "../meta.ts";
import { EXTENSION, type Identity, prefixOf, sequenceOf } from "../names.ts";
import { timeNow } from "./changes.ts";

type NumberedFile = { path: string; sequence: number };

/** Takes the identity's next number. Creating is what claims it, so two writers never share a file. */
export function createSessionFile(dir: string, identity: Identity, uptimeSecs: number): string {
  if (/[\\/\0]/.test(identity.agent)) {
    throw new ProblemError(
      "invalid-input",
      `The agent name ${JSON.stringify(identity.agent)} cannot be part of a file name.`,
    );
  }
  mkdirSync(dir, { recursive: true });
  const line = `${JSON.stringify({ ...identity, created_at: timeNow(), title: "", uptime_secs: uptimeSecs })}\n`;
  const highest = numberedFiles(dir, identity).find(({ path }) => !isAnotherAgents(path, identity));
  for (let sequence = (highest?.sequence ?? 0) + 1; ; sequence++) {
    const path = join(dir, `${prefixOf(identity)}${sequence}${EXTENSION}`);
    try {
      writeFileSync(path, line, { flag: "wx" });
      return path;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
}

/** The file that a daemon would resume. Senders with equal slugs share numbers, but not conversations. */
export function latestSessionFile(dir: string, identity: Identity): string | null {
  const latest = numberedFiles(dir, identity).find(({ path }) => {
    const { agent, created_by } = metaIfReadable(path) ?? identity;
    return agent === identity.agent && created_by === identity.created_by;
  });
  return latest?.path ?? null;
}

/** Where a file is now, after another program changed the slug in its name. */
export function retitledFile(formerPath: string, identity: Identity): string | undefined {
  const sequence = sequenceOf(basename(formerPath), identity);
  const matches = numberedFiles(dirname(formerPath), identity).filter(
    (file) => file.sequence === sequence && !isAnotherAgents(file.path, identity),
  );
  return matches.length === 1 ? matches[0]?.path : undefined;
}

/** Highest number first. */
function numberedFiles(dir: string, identity: Identity): NumberedFile[] {
  if (!existsSync(dir)) return [];
  return readdirSync(dir, { withFileTypes: true })
    .flatMap((entry) => {
      const sequence = entry.isDirectory() ? undefined : sequenceOf(entry.name, identity);
      return sequence === undefined ? [] : [{ path: join(dir, entry.name), sequence }];
    })
    .sort((a, b) => b.sequence - a.sequence);
}

/** The names of an agent `crab_user` look like those of `crab` with the sender `user`. */
function isAnotherAgents(path: string, identity: Identity): boolean {
  return (metaIfReadable(path)?.agent ?? identity.agent) !== identity.agent;
}
