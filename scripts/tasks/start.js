import { ROOT_SWITCHES } from "../set-up/checkout.js";
import { installPackages, missingLibraries } from "../set-up/system-packages.js";

const missing = missingLibraries();
if (missing.length > 0) {
  const { hasDisplay } = await import("../../electron/cli/display.ts");
  if (hasDisplay(process) && !installPackages(missing)) process.exit(1);
}
process.argv.splice(2, 0, ...ROOT_SWITCHES);
await import("./cli.js");
