import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "./checkout.js";

const CLAIMS_DIR = join(ROOT, ".runtime/set-up");

/**
 * Runs the work while no other process sets up this checkout. Each process leaves a claim named after its id
 * and goes ahead only if it then sees no other live one, so a killed set-up blocks nobody.
 */
export async function exclusively(work) {
  mkdirSync(CLAIMS_DIR, { recursive: true });
  const claim = join(CLAIMS_DIR, String(process.pid));
  for (let tries = 0; ; tries++) {
    writeFileSync(claim, "");
    if (!readdirSync(CLAIMS_DIR).some(isLiveRival)) break;
    rmSync(claim);
    if (tries === 10) console.error(`Waiting for another set-up, whose process id is in ${CLAIMS_DIR}…`);
    await sleep(100 + Math.random() * 200);
  }
  const release = () => rmSync(claim, { force: true });
  process.once("exit", release);
  work();
  release();
}

function isLiveRival(name) {
  if (Number(name) === process.pid) return false;
  const claim = join(CLAIMS_DIR, name);
  // After a restart, some other program may have been given the same id.
  if (isSinceBoot(claim) && exists(Number(name))) return true;
  rmSync(claim, { force: true });
  return false;
}

function exists(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === "EPERM";
  }
}

function isSinceBoot(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs > Date.now() - uptime() * 1000;
}
