import { mkdir, readdir, readFile, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { PACKAGE_ROOT } from "../files/package-root.ts";

const DEMO_DIR = join(PACKAGE_ROOT, "demo");
/** A date, or Unix milliseconds under the keys that the sources use. */
const TIME =
  /\d{4}-\d\d-\d\dT[\d:.]+(?=Z|\+00:00)|(?<="(?:timestamp|ts|created|creationDate|updated|completed|completedAt|start|end)": ?)\d{13}/g;
/** For a file that holds no time. */
const UNDATED_AGE_MS = 2 * 24 * 3_600_000;

/** Copies the demo sessions, with their times moved so that the latest one is happening now. */
export async function copyDemo(targetDir: string): Promise<void> {
  const files = await Promise.all(
    (await filesUnder("")).map(async (name) => {
      const text = await readFile(join(DEMO_DIR, name), "utf8");
      return { name, text, lastMs: Math.max(...(text.match(TIME) ?? []).map(toMs)) };
    }),
  );
  const shiftMs = Date.now() - Math.max(...files.map(({ lastMs }) => lastMs));
  for (const { name, text, lastMs } of files) {
    const path = join(targetDir, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(
      path,
      text.replace(TIME, (time) => shifted(time, shiftMs)),
    );
    const modified = new Date(lastMs === -Infinity ? Date.now() - UNDATED_AGE_MS : lastMs + shiftMs);
    await utimes(path, modified, modified);
  }
}

/** Walked by hand, since an asar archive supports little more than listing one folder and reading a file. */
async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(join(DEMO_DIR, folder), { withFileTypes: true });
  const names = entries.map(async (entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)) : [join(folder, entry.name)],
  );
  return (await Promise.all(names)).flat().filter((name) => /\.jsonl?$/.test(name));
}

function toMs(time: string): number {
  return time.includes("T") ? Date.parse(`${time}Z`) : Number(time);
}

function shifted(time: string, byMs: number): string {
  const ms = toMs(time) + byMs;
  return time.includes("T") ? new Date(ms).toISOString().slice(0, -1) : String(ms);
}
