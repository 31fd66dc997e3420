import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { standInService } from "./stand-in-service.ts";

async function openPage() {
  let next: object;
  const emit = standInService(() => next);
  const catalog = await import("../../../renderer/store/catalog.ts");
  const selection = await import("../../../renderer/store/selection.ts");
  let isFollowing = false;
  return {
    ...selection,
    keys: () => [...catalog.useCatalog.getState().sessions.keys()],
    /** The service lists these, and says how the machine `box` is. */
    list: async (keys: string[], state: string, { type = "catalog-changed", isReading = false } = {}) => {
      next = {
        revision: 1,
        more: false,
        sessions: keys.map((key) => ({ key, statuses: [], causes: [] })),
        removedKeys: [],
        progress: isReading ? { phase: "reading" } : null,
        remote: { revision: 0, machines: [{ name: "box", state }] },
      };
      if (isFollowing) emit({ type, keys });
      else catalog.followCatalog(() => undefined);
      isFollowing = true;
      await settle();
    },
  };
}

test("after a restart, a session stays until all of its machine's are listed without it", async () => {
  const { list, keys } = await openPage();
  await list(["a", "b", "c", "d@box", "e@box"], "connected");
  await list(["a"], "connecting", { type: "service-restarted", isReading: true });
  expect(keys()).toEqual(["a", "b", "c", "d@box", "e@box"]);
  await list(["b"], "connecting");
  expect(keys()).toEqual(["a", "b", "d@box", "e@box"]);
  await list(["d@box"], "connected");
  expect(keys()).toEqual(["a", "b", "d@box"]);
});

test("the sessions that were open at the last run wait for their machine", async () => {
  const { list, select, openToTheSide, checkRestoredSelection, useSelection } = await openPage();
  select({ key: "a@box" });
  openToTheSide("gone@box");
  checkRestoredSelection();
  await list([], "connecting");
  expect(useSelection.getState()).toMatchObject({
    selection: { key: "gone@box" },
    other: { selection: { key: "a@box" } },
  });
  await list(["a@box"], "connected");
  expect(useSelection.getState()).toMatchObject({ selection: { key: "a@box" }, other: null });
});
