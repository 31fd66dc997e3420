import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "playwright/test";

export async function expectAccessible(page: Page, view: string) {
  // Electron cannot open the second page that axe otherwise uses.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode(true).analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  expect.soft(found, view).toEqual([]);
}
