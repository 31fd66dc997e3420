import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These replace a module, or depend on what one remembers: the page's stores, or the login shell's PATH. */
const NEED_FRESH_MODULES = [
  "test/unit/{history,renderer}/*.test.ts",
  "test/unit/files/failing-cp.test.ts",
  "test/unit/programs/programs.test.ts",
  "test/unit/runtime/find-electron.test.ts",
];

const common = { setupFiles: ["test/support/isolate.ts"], testTimeout: 60_000 };

export default defineConfig({
  test: {
    globalSetup: ["test/support/fresh-build.ts", "test/support/run-folder.ts"],
    reporters: ["default", "./test/support/report-skipped.ts"],
    // Many tests wait for a watcher or a timer.
    maxWorkers: availableParallelism() + 2,
    projects: [
      { test: { ...common, name: "alone", include: NEED_FRESH_MODULES } },
      {
        test: {
          ...common,
          name: "together",
          include: ["test/unit/**/*.test.ts"],
          exclude: NEED_FRESH_MODULES,
          // Loading and compiling the source anew for each file would take a third of the run.
          isolate: false,
        },
      },
    ],
  },
});
