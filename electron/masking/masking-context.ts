import { wholeItem } from "../catalog/session/items.ts";
import type { OpenSession } from "../catalog/session/open-session.ts";
import { allItems } from "../stores/outline.ts";
import { namingTexts } from "./naming-text.ts";
import { MaskedBodies } from "./masked-session.ts";

/** A part of a session may repeat a secret that only another step names, or its parent, or a sub-agent. */
export async function maskingContext(session: OpenSession): Promise<Iterable<object>> {
  return stepsOf([session, ...(await session.openFamily())]);
}

export function* stepsOf(sessions: OpenSession[]): Generator<object> {
  for (const session of sessions) {
    using bodies = session.openBodies();
    if (bodies instanceof MaskedBodies) continue;
    const namingTextOf = namingTexts(session.outline, bodies);
    for (const item of allItems(session.outline))
      yield [wholeItem(session, bodies, item), namingTextOf(item)];
  }
}
