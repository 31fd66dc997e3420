import { defineConfig } from "playwright/test";
import base from "../../playwright.config.ts";

export default defineConfig({
  ...base,
  testDir: ".",
  globalSetup: ["../support/run-folder.ts", "./global-setup.ts"],
  workers: 1,
  retries: 0,
  timeout: 5 * 60_000,
});
