import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hostOf } from "../../electron/files/host.ts";
import { journalsDir } from "../../electron/recorder/journals.ts";
import { scratchDir, scratchEnv } from "./scratch.ts";

const CLI = join(import.meta.dirname, "../../electron/cli/bin.ts");

export const filesIn = (dir: string) =>
  existsSync(dir)
    ? readdirSync(dir)
        .sort()
        .map((name) => join(dir, name))
    : [];

/** A data folder and an output folder of their own, and a way to run `loopscope record` on them. */
export function recordingPlace() {
  const home = scratchDir();
  const env = { ...scratchEnv(home), LOOPSCOPE_HOME: join(home, "data") };
  const host = hostOf(process.platform, env, home);
  const out = join(home, "out");
  const journals = () => filesIn(journalsDir(host));

  function start(words: string[] = [], nodeFlags: string[] = []) {
    const child = spawn(process.execPath, [...nodeFlags, CLI, "record", "--out", out, ...words], { env });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    // Tests kill the process while they still feed it.
    child.stdin.on("error", () => undefined);
    const done = new Promise<{ status: number | null } & typeof output>((resolve) => {
      child.on("close", (status) => resolve({ status, ...output }));
    });
    return { child, output, done };
  }

  function run(input: string | Buffer, words: string[] = []) {
    const { child, done } = start(words);
    child.stdin.end(input);
    return done;
  }

  const journalText = () =>
    journals()
      .map((path) => readFileSync(path, "utf8"))
      .join("");
  return { host, out, journals, journalText, start, run };
}
