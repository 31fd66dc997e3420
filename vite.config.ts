import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { defaultClientConditions, defineConfig } from "vite";
import { notices } from "./scripts/notices.ts";
import { chunksFor, eagerSessionViews, leanBuiltins } from "./scripts/quick-start.ts";

const at = (path: string) => join(import.meta.dirname, path);

const NODE_ENTRIES = {
  main: at("electron/main.ts"),
  bin: at("electron/cli/bin.ts"),
  "service-worker": at("electron/hub/service-worker.ts"),
  "pool-worker": at("electron/catalog/pool/pool-worker.ts"),
  "save-worker": at("electron/recorder/save-worker.ts"),
  "replies-worker": at("electron/features/export/replies-worker.ts"),
  "masking-worker": at("electron/masking/masking-worker.ts"),
  "price-table": at("electron/catalog/usage/price-table.ts"),
  recorder: at("electron/recorder/index.ts"),
  crabtalk: at("electron/sources/crabtalk/library.ts"),
};

/** The modules whose loading somebody waits for. */
const QUICK_TO_LOAD = {
  window: NODE_ENTRIES.main,
  cli: at("electron/cli/main.ts"),
  crabtalk: NODE_ENTRIES.crabtalk,
  record: at("electron/cli/record.ts"),
  tasks: at("electron/catalog/pool/tasks.ts"),
  list: at("electron/cli/commands/list.ts"),
};

// Everything is bundled, so that no package has to be installed beside the build.
const bundled = {
  consumer: "server",
  resolve: { noExternal: true, external: ["electron"] as string[] },
} as const;

export default defineConfig(({ mode }) => {
  // Flat and two folders below the package root: workers find each other as siblings, built or not.
  const nodeDir = at(mode === "development" ? "dist/dev" : "dist/node");
  const licences = notices();
  return {
    root: at("renderer"),
    cacheDir: at("node_modules/.vite"),
    base: "./",
    plugins: [react(), licences.inBuild, eagerSessionViews],
    worker: { format: "es", plugins: () => [licences.inWorkers] },
    define: { DEV_SERVER_URL: "null" },
    build: { target: "esnext", reportCompressedSize: false },
    environments: {
      client: {
        // The Markdown parser runs in a web worker, and its browser build needs a document.
        resolve: { conditions: ["worker", ...defaultClientConditions] },
        build: {
          outDir: at("dist/renderer"),
          emptyOutDir: true,
          modulePreload: { polyfill: false },
          // The content security policy refuses a font inlined as a data: URL.
          assetsInlineLimit: 0,
          chunkSizeWarningLimit: 1000,
        },
      },
      node: {
        ...bundled,
        build: {
          outDir: nodeDir,
          emptyOutDir: true,
          rolldownOptions: {
            input: NODE_ENTRIES,
            plugins: [leanBuiltins],
            output: {
              entryFileNames: "[name].js",
              chunkFileNames: "[name]-[hash].js",
              codeSplitting: chunksFor(QUICK_TO_LOAD),
              // One character beyond Latin-1 makes a whole file two bytes a character, and slower to load.
              charset: "ascii",
              comments: { legal: true, annotation: false, jsdoc: false },
            },
          },
        },
      },
      preload: {
        ...bundled,
        build: {
          outDir: nodeDir,
          emptyOutDir: false,
          // A sandboxed preload cannot be an ES module.
          rolldownOptions: {
            input: at("electron/preload.ts"),
            output: { format: "cjs", entryFileNames: "preload.cjs" },
          },
        },
      },
    },
    builder: {
      async buildApp(builder) {
        await builder.build(builder.environments.node);
        await builder.build(builder.environments.preload);
        if (mode !== "development") await builder.build(builder.environments.client);
      },
    },
  };
});
