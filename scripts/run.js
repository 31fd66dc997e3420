// `node scripts/run.js TASK ARGS` sets up a bare clone and runs scripts/tasks/TASK.js on the checkout's Node.
// This file and set-up/ have to work on Node 20 with no package installed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { constants } from "node:os";
import { build, isBuilt } from "./set-up/build.js";
import { CHECKOUT_NODE } from "./set-up/checkout.js";
import { areInstalled, install } from "./set-up/dependencies.js";
import { exclusively } from "./set-up/exclusively.js";

async function setUp() {
  if (areInstalled() && isBuilt()) return;
  await exclusively(() => {
    if (!areInstalled()) install();
    if (!isBuilt()) build();
  });
}

async function startOverOnCheckoutNode() {
  const child = spawn(CHECKOUT_NODE, process.argv.slice(1), { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  const [code, signal] = await once(child, "exit");
  process.exitCode = code ?? 128 + constants.signals[signal];
}

await setUp();
if (realpathSync(process.execPath) === realpathSync(CHECKOUT_NODE)) {
  const [task] = process.argv.splice(2, 1);
  await import(`./tasks/${task}.js`);
} else {
  await startOverOnCheckoutNode();
}
