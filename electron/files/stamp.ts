import { readdirSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";

/** Tells whether a file, or a session that is a folder, has changed. */
export type Stamp = {
  inode: number;
  sizeBytes: number;
  modifiedMs: number;
  changedMs: number;
  isFolder: boolean;
};

export type StampedFile = [path: string, stamp: Stamp];

export function stampOf(path: string, stats: Stats = statSync(path)): Stamp {
  const isFolder = stats.isDirectory();
  const members = isFolder
    ? readdirSync(path).flatMap((name) => statSync(join(path, name), { throwIfNoEntry: false }) ?? [])
    : [stats];
  return {
    inode: stats.ino,
    sizeBytes: members.reduce((sum, member) => sum + member.size, 0),
    modifiedMs: members.reduce((latest, member) => Math.max(latest, member.mtimeMs), 0),
    changedMs: members.reduce((latest, member) => Math.max(latest, member.ctimeMs), stats.ctimeMs),
    isFolder,
  };
}

export function stampText(stamp: Stamp): string {
  return `${stamp.inode}:${stamp.sizeBytes}:${stamp.modifiedMs}:${stamp.changedMs}`;
}
