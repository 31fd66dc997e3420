import type { Editing, EditTarget, RenamePlan } from "../editing.ts";
import { isUsedByCodex, rootOf } from "./layout.ts";

// Codex mirrors each rollout in a database and forks point into it by byte offset, so nothing is ever
// written to one.
export const editing: Editing = {
  busy: async () => "Only Codex may change its logs.",
  planRename: async (target, title) => planRename(target, title),
  compactRefusal: async () => "Only Codex can compact its sessions safely. Use /compact in Codex.",
};

function planRename({ path, header, host, outline }: EditTarget, title: string | null): RenamePlan {
  const root = rootOf(path);
  if (root === undefined || !isUsedByCodex(root, host))
    return { kind: "keep", reason: "This session is not in a folder that Codex uses." };
  // A name cannot be cleared. Codex lists an unnamed thread by its first prompt, so that restores the list.
  const name = title ?? (outline.loops[0]?.prompt || header.id);
  return {
    kind: "delegate",
    async run() {
      const { setThreadName } = await import("./app-server.ts");
      await setThreadName(root, header.id, name, host);
    },
  };
}
