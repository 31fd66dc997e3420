import type { Connection } from "./connection.ts";
import { warn } from "./output.ts";

/** Says what the window's header does of a session's kept copy, and of edits that were lost. */
export async function warnOfNotices({ ask }: Connection, key: string): Promise<void> {
  for (const notice of (await ask("editState", { key })).notices) {
    const { text, offer } = typeof notice === "string" ? { text: notice, offer: undefined } : notice;
    if (offer && offer.kind !== "replace-copy") continue;
    warn(`${key}: ${text}`);
    if (!offer) continue;
    if (offer.otherKey) warn(`Compare it with \`loopscope show ${offer.otherKey}\`.`);
    warn(`\`loopscope star ${key} --replace-copy\` deletes what only the copy holds, for good.`);
  }
}
