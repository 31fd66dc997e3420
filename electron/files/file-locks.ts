import { readFileSync, statfsSync, statSync } from "node:fs";
import { ifPossible } from "./file-errors.ts";

const LOCK_ROW = /^\d+: (\w+) +\w+ +(\w+) +(-?\d+) ([\da-f]+):([\da-f]+):(\d+) /gm;
/** NFS, SMB, SMB2, CIFS, 9p (WSL), FUSE, Ceph and AFS: another machine's lock on these is not in our table. */
const SHARED_FILE_SYSTEMS = new Set([
  0x6969, 0x517b, 0xfe534d42, 0xff534d42, 0x01021997, 0x65735546, 0x00c36400, 0x5346414f,
]);

/** Linux only. Whether other machines may be using this path too. */
export function isOnSharedDisk(path: string): boolean {
  return SHARED_FILE_SYSTEMS.has(statfsSync(path).type);
}

type Lock = { isExclusiveFlock: boolean; pid: number; isOnSameDevice: boolean };

/** Linux only. The locks on files with this one's inode number, or undefined where the system cannot show them all. */
export function locksOn(path: string): Lock[] | undefined {
  return ifPossible(() => {
    if (isOnSharedDisk(path)) return undefined;
    const { dev, ino } = statSync(path, { bigint: true });
    const ownMajor = Number((dev >> 8n) & 0xfffn);
    const ownMinor = Number((dev & 0xffn) | ((dev >> 12n) & 0xfff00n));
    return [...readFileSync("/proc/locks", "latin1").matchAll(LOCK_ROW)]
      .filter((row) => row[6] === String(ino))
      .map(([, kind, access, pid, major = "", minor = ""]) => ({
        isExclusiveFlock: kind === "FLOCK" && access === "WRITE",
        pid: Number(pid),
        isOnSameDevice: parseInt(major, 16) === ownMajor && parseInt(minor, 16) === ownMinor,
      }));
  });
}

/** Linux only. Whether the system's table of locks proves that no other process has one on this file. */
export function isProvenUnlocked(path: string): boolean {
  return locksOn(path)?.every(({ pid }) => pid === process.pid) ?? false;
}
