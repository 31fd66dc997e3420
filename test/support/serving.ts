import { spawn } from "node:child_process";
import { once } from "node:events";
import { scratchEnv } from "./scratch.ts";

/** Runs a command that serves, with no display, until it has printed its address. */
export async function startServing(program: string, args: string[], env = {}) {
  const child = spawn(program, args, { env: { ...scratchEnv(), DISPLAY: "", WAYLAND_DISPLAY: "", ...env } });
  const exited = once(child, "close");
  const printed = { stdout: "", stderr: "" };
  child.stderr.on("data", (chunk) => (printed.stderr += chunk));
  const url = await new Promise<URL>((resolve, reject) => {
    void exited.then(() => reject(new Error(`It ended without serving: ${printed.stderr}`)));
    child.stdout.on("data", (chunk) => {
      const address = /^http:\S+(?=\n)/m.exec((printed.stdout += chunk));
      if (address) resolve(new URL(address[0]));
    });
  });
  const stop = async () => {
    child.kill();
    return (await exited)[0];
  };
  return { url, printed, stop, [Symbol.asyncDispose]: stop };
}
