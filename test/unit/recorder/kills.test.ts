import { expect, test } from "vitest";
import { soakRecordKills } from "../../soak/record-kills.ts";

test("killing a recording and its recovery loses no line", { timeout: 180_000 }, async () => {
  expect(await soakRecordKills(6, 1)).toBeGreaterThan(0);
});
