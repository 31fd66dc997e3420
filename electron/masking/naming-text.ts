import type { BodyLoader } from "../stores/body-loader.ts";
import { allItems, type Outline, type OutlineItem } from "../stores/outline.ts";
import { askedSecretsOf } from "./asked-secrets.ts";
import { loggedDiffOf } from "./logged-diff.ts";
import { isShort, printedBy, printedSecretsOf } from "./printed-secrets.ts";

/** Thoughts and notices may come between a question and its answer. */
const EARLIER_ITEMS = 5;

/** Gives for each item a text that is never shown, and that names the secrets which the item shows bare. */
export function namingTexts(outline: Outline, bodies: BodyLoader): (item: OutlineItem) => string {
  const items = allItems(outline);
  const positions = new Map(items.map((item, position) => [item, position]));
  return (item) => {
    const position = positions.get(item) ?? 0;
    const earlier = items.slice(Math.max(0, position - EARLIER_ITEMS), position).reverse();
    // These belong to no item, so the first takes them.
    const unshown = (position === 0 && outline.unshownLines) || [];
    return [
      ...printedSecretsOf(item, bodies),
      ...printedForPerson(item, earlier[0], bodies),
      ...askedSecretsOf(item, earlier, bodies),
      loggedDiffOf(item, bodies),
      ...unshown.map((line) => bodies.lineText(line)),
    ].join("\n");
  };
}

/** A command that the person ran is no call. Its output is in the same item or the next. */
function printedForPerson(
  item: OutlineItem,
  previous: OutlineItem | undefined,
  bodies: BodyLoader,
): string[] {
  if (item.kind !== "notice" || !isShort(item.content)) return [];
  const command = item.label === "Output" ? previous : item.label === "Shell command" && item;
  return command ? printedBy(bodies.body(command.content).text, () => bodies.body(item.content).text) : [];
}
