import { wholeItem } from "../catalog/session/items.ts";
import type { OpenSession } from "../catalog/session/open-session.ts";
import { allItems } from "../stores/outline.ts";
import { namingTexts } from "./naming-text.ts";
import { MaskedBodies } from "./masked-session.ts";

/** A part of a session may repeat a secret that only some other step names, so all of them are searched. */
export function* maskingContext(session: OpenSession): Generator<object> {
  using bodies = session.openBodies();
  if (bodies instanceof MaskedBodies) return;
  const namingTextOf = namingTexts(session.outline, bodies);
  for (const item of allItems(session.outline)) yield [wholeItem(session, bodies, item), namingTextOf(item)];
}
