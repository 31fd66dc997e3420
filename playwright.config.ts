import { defineConfig } from "playwright/test";
import { hasDisplay } from "./electron/cli/display.ts";

export default defineConfig({
  testDir: "test/e2e",
  globalSetup: ["./test/support/fresh-build.ts", "./test/support/run-folder.ts"],
  // Windows on one display take each other's focus and clipboard. Without one, each worker starts its own.
  workers: hasDisplay(process) ? 1 : 3,
  // A test that passes only the second time is listed as flaky.
  retries: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: [["list"], [`${import.meta.dirname}/test/support/report-skipped.ts`]],
});
