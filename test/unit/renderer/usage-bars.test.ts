import { expect, test } from "vitest";
import { axisLabels, barsFor } from "../../../renderer/usage/bars.ts";

test("the chart has no bar for a period that the range leaves out, which would look idle", () => {
  expect(barsFor("2026-03-10", "2026-03-10", "day", true).names).toEqual(["2026-03-10"]);
  expect(barsFor("2026-02-09", "2026-03-10", "month", true).names).toEqual(["2026-02", "2026-03"]);
  expect(barsFor("2026-03-10", "2026-03-10", "day", false).names).toHaveLength(7);
});

test("the chart's dates name each year once they go far back", () => {
  const { period, names } = barsFor("2025-01-06", "2026-03-10", "day", false);
  const datesOf = (some: string[]) => [...axisLabels(period, some, "2026-03-10").values()];
  expect(datesOf(names)).toEqual(["7 Apr 2025", "28 Jul", "17 Nov", "9 Mar 2026"]);
  expect(datesOf(names.slice(-2))).toEqual(["2 Mar", "9 Mar"]);
});
