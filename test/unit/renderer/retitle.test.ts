import { expect, onTestFinished, test, vi } from "vitest";
import { standInService } from "./stand-in-service.ts";

test("suggestions that come close together are drawn together, and none is lost", async () => {
  standInService((_method, { key }) => `About ${key}`);
  const { suggestTitles } = await import("../../../renderer/edits/retitle-rows.ts");
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const keys = Array.from({ length: 500 }, (_, index) => `pi:${index}`);
  const drawn: string[][] = [];
  await suggestTitles(keys, new AbortController().signal, (found) =>
    drawn.push([...found.values()].map(({ suggested }) => suggested)),
  );
  await vi.runAllTimersAsync();
  expect(drawn.map(({ length }) => length)).toEqual([1, 499]);
  expect(drawn.flat()).toEqual(keys.map((key) => `About ${key}`));
});
