import { app } from "electron";
import { runCli } from "../cli/main.ts";

/** Runs the `loopscope` command inside the packaged app, which has no other Node, and ends the process. */
export async function runInApp(args: string[]): Promise<void> {
  const status = await runCli(args);
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))),
  );
  app.exit(status);
}
