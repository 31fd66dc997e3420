import axe from "axe-core";
import { expect, type Page } from "playwright/test";

export async function expectAccessible(page: Page, view: string) {
  // Loading axe takes as long as a check, so each page gets it once.
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  const found = await page.evaluate(async () => {
    const { violations } = await globalThis.axe.run({ resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  });
  expect.soft(found, view).toEqual([]);
}
