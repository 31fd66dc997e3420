#!/usr/bin/env node
// Nothing is imported until the check has passed, so that an old Node gets this far.
const OLDEST_NODE = 24;

if (parseInt(process.versions.node) < OLDEST_NODE) {
  console.error(`Loopscope needs Node ${OLDEST_NODE} or later, and this is Node ${process.versions.node}.`);
  process.exitCode = 1;
} else {
  void import("./main.ts").then(async ({ runCli }) => {
    process.exitCode = await runCli(process.argv.slice(2));
  });
}
