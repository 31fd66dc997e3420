import { serve } from "../../serve/serve.ts";
import type { CommonOptions } from "../connection.ts";
import type { Launch } from "../launch-arguments.ts";
import { printJson, printLines, warn } from "../output.ts";
import { printTree } from "../print-tree.ts";
import { onSignals } from "../signals.ts";

/** Serves until a signal ends it. */
export async function serveCommand({
  dir,
  demo = false,
  json,
  port,
}: CommonOptions & { port?: number }): Promise<number> {
  // They outlast the server: under npm one Ctrl-C comes several times, and the next would cut its closing short.
  using signalHandlers = new DisposableStack();
  const stopped = new Promise((resolve) => onSignals(signalHandlers, resolve));
  await using serving = await serve({ dirs: dir ?? null, demo, watch: true, port });
  warn("Open this address in a browser. Whoever has it can read and edit your sessions.");
  await (json ? printJson({ url: serving.url }) : printLines([serving.url]));
  warn(
    `From another machine, first run: ssh -L ${serving.port}:127.0.0.1:${serving.port} THIS-MACHINE\nCtrl-C stops serving.`,
  );
  await stopped;
  return 0;
}

export async function serveInsteadOfWindow({ dirs, demo, paths }: Launch): Promise<number> {
  warn("There is no display (neither DISPLAY nor WAYLAND_DISPLAY is set), so no window can open.\n");
  const named = [...(dirs ?? []), ...paths];
  const options = { dir: named.length > 0 ? named : undefined, demo };
  await printTree(options);
  warn("");
  return serveCommand(options);
}
