import { execFile, type ExecFileOptions } from "node:child_process";

/** Resolves to a program's output, or rejects with the first thing it complained of. */
export function runTool(program: string, args: string[], options: ExecFileOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(
      program,
      args,
      { ...options, encoding: "utf8", maxBuffer: Infinity },
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const reason = error.code === "ENOENT" ? `${program} is not installed` : stderr.trim().split("\n")[0];
        reject(new Error(`That failed: ${reason || error.message}`));
      },
    ).stdin?.end();
  });
}
