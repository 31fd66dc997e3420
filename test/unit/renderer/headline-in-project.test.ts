import { expect, test } from "vitest";
import { headlineInProject } from "../../../shared/text/headline-in-project.ts";

test.each([
  ["cd /code/shop && npm test", "npm test"],
  ["cd /code/shop; npm test", "npm test"],
  ['cd "/code/shop" && npm test', "npm test"],
  ["cd /code/shop ↵ npm test", "npm test"],
  // A headline has a space for each line break.
  ["cd /code/shop npm test", "npm test"],
  ['git -C /code/shop add . && git -C "/code/shop" push', "git add . && git push"],
  ["/code/shop/src/cart.ts", "src/cart.ts"],
])("in its project, %s reads as %s", (headline, shown) => {
  expect(headlineInProject("/code/shop", headline)).toBe(shown);
});

test.each([
  "cd /code/shop",
  "cd /code/shop-old && rm -r build",
  "cd /code/shop/build && rm -r *",
  "git -C /code/shop-old reset --hard",
  "cd /tmp && git -C /code/shop status",
  "cd /code/shop || exit 1",
  "cd /code/shop 2>/dev/null && ls",
])("%s stays whole", (headline) => {
  expect(headlineInProject("/code/shop", headline)).toBe(headline);
});
