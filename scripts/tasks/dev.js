// The renderer reloads in place. A change to electron/ or shared/ rebuilds the Node side and restarts the app.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createBuilder, createServer } from "vite";
import { findElectron } from "../../electron/runtime/find-electron.ts";
import { ROOT, ROOT_SWITCHES } from "../set-up/checkout.js";

const NODE_SOURCES = ["electron", "shared"].map((folder) => join(ROOT, folder));

const electron = await findElectron();
const server = await (await createServer({ server: { host: "127.0.0.1" } })).listen();
const define = { DEV_SERVER_URL: JSON.stringify(server.resolvedUrls.local[0]) };
let app = null;

async function stop() {
  if (!app) return;
  app.off("exit", quit).kill();
  await once(app, "exit");
  app = null;
}

async function restart() {
  await stop();
  await (await createBuilder({ mode: "development", define, logLevel: "warn" })).buildApp();
  const args = [join(ROOT, "dist/dev/main.js"), ...ROOT_SWITCHES, ...process.argv.slice(2)];
  app = spawn(electron, args, { cwd: process.env.INIT_CWD, stdio: "inherit" }).on("exit", quit);
}

function quit(code) {
  process.exit(code ?? 0);
}

process.on("exit", () => app?.kill());
let restarting = restart();
server.watcher.add(NODE_SOURCES).on("change", (path) => {
  if (NODE_SOURCES.some((folder) => path.startsWith(folder)))
    restarting = restarting.then(restart).catch((error) => console.error(error.message));
});
