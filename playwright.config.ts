import { defineConfig } from "playwright/test";

export default defineConfig({
  testDir: "test/e2e",
  globalSetup: "./test/e2e/harness/global-setup.ts",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
});
