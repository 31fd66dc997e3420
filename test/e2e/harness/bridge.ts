import type { Page } from "playwright/test";

/** Calls the contract as the page itself would, and gives the `Result`. */
export async function callFrom(page: Page, method: string, input: unknown = {}) {
  return JSON.parse(
    await page.evaluate(`window.loopscope.call(${JSON.stringify(method)}, ${JSON.stringify(input)})`),
  );
}
