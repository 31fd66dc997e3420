import { hasDisplay } from "./cli/display.ts";
import { isForCommandLine, launchOf } from "./cli/launch-arguments.ts";
import { startDesktopApp } from "./window/desktop-app.ts";

const args = process.argv.slice(1);
// An unpackaged Electron is given the app's folder as its first plain argument.
if (process.defaultApp)
  args.splice(
    args.findIndex((arg) => !arg.startsWith("-")),
    1,
  );

if (hasDisplay(process) && !isForCommandLine(args, () => true)) {
  startDesktopApp(launchOf(args));
} else {
  // Chromium goes on to look for a display only once this module has finished, which here it never does.
  const { runInApp } = await import("./window/command-line.ts");
  await runInApp(args);
}
