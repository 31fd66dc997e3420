import { spawn } from "node:child_process";
import { once } from "node:events";
import { hasDisplay } from "../../electron/cli/display.ts";

/** Starts Xvfb and sets DISPLAY, unless there is a display already. */
export async function startDisplay(): Promise<Disposable> {
  if (hasDisplay(process)) return { [Symbol.dispose]() {} };
  // Without -noreset the server restarts whenever its last client leaves, and turns away the next one.
  const xvfb = spawn(
    "Xvfb",
    ["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"],
    {
      stdio: ["ignore", "pipe", "ignore"],
    },
  );
  await once(xvfb, "spawn");
  const [number] = await once(xvfb.stdout, "data");
  process.env.DISPLAY = `:${String(number).trim()}`;
  return xvfb;
}
