import type { Handlers } from "../../shared/ipc/contract.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { inspect } from "../inspect/inspect.ts";
import { handoff } from "../inspect/handoff.ts";

export function inspectingHandlers(catalog: Catalog): Handlers<"inspect" | "handoff" | "export"> {
  return {
    inspect: async ({ key, loop }) => inspect(await catalog.open(key), loop),
    handoff: async ({ key, loop }) => handoff(await catalog.open(key), loop),
    async export({ key, ...request }) {
      const { exportSession } = await import("../export/export.ts");
      return exportSession(await catalog.open(key), request);
    },
  };
}
