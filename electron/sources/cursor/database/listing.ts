import { hash } from "node:crypto";
import { statSync } from "node:fs";
import type { Lister, StoredSession } from "../../../stores/database.ts";
import { type Database, isDamaged } from "../../../stores/read-only-sqlite.ts";

// The file changes all the time for other reasons, and one table holds everything. A chat's version is therefore
// made from the index of keys: Cursor replaces a row to change it, which gives the row a new number.

const CHAT = "composerData:";
const CHAT_KEYS = "FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'";
/** Up to this many chats, looking at them all is quick too. */
const FEW_CHATS = 200;
/** SQLite gives the numbers of deleted last rows to the next ones. */
const REUSED_ROWS = 50;
const MAX_LATELY_CHANGED = 12;
/** Sizes are not in the index. A guess is enough to share out the reading. */
const USUAL_BUBBLE_BYTES = 4000;

/** For a row that is updated in place, lengths count too, and a small chat's own row. `octet_length` loads no text. */
const STATE = `
  SELECT chat.rowid AS row, octet_length(chat.value) AS bytes,
    iif(octet_length(chat.value) <= 8000, CAST(chat.value AS TEXT), '') AS text,
    bubbles.*, (SELECT octet_length(value) FROM cursorDiskKV WHERE rowid = bubbles.last) AS lastBytes
  FROM cursorDiskKV AS chat,
    (SELECT count(*) AS count, max(rowid) AS last FROM cursorDiskKV
      WHERE key > 'bubbleId:' || ?1 || ':' AND key < 'bubbleId:' || ?1 || ';') AS bubbles
  WHERE chat.key = '${CHAT}' || ?1`;

export function describeChat(database: Database, id: string): StoredSession | undefined {
  const chat = describe(database, id, modifiedMsOf(database));
  const sql =
    "SELECT total(octet_length(value)) AS bytes FROM cursorDiskKV WHERE key = ? OR (key > ? AND key < ?)";
  const [row] = database.all(sql, CHAT + id, `bubbleId:${id}:`, `bubbleId:${id};`);
  return chat && { ...chat, sizeBytes: Number(row?.bytes) };
}

export function chatLister(): Lister {
  let known = new Map<string, StoredSession>();
  let lastRow = 0;
  let latelyChanged: string[] = [];

  return (database, depth, inView, maxNew) => {
    if (!database.tables.has("cursorDiskKV")) return [];
    const isAll = depth === "thorough" || known.size <= FEW_CHATS;
    const written = isAll ? [] : ownersSince(database, lastRow);
    const suspects = new Set([...inView, ...latelyChanged, ...written]);
    const areSame = !isAll && written.every((id) => known.has(id)) && countChats(database) === known.size;
    const ids = areSame ? known.keys() : idsOfChats(database);
    const modifiedMs = modifiedMsOf(database);
    const next: typeof known = new Map();
    const changed: string[] = [];
    let newCount = 0;
    for (const id of ids) {
      const before = known.get(id);
      if (!before && ++newCount > maxNew) continue;
      const now = isAll || !before || suspects.has(id) ? describe(database, id, modifiedMs) : before;
      if (!now) continue;
      if (now.version !== before?.version) changed.push(id);
      next.set(id, now.version === before?.version ? before : now);
    }
    known = next;
    lastRow = Number(database.all("SELECT max(rowid) AS last FROM cursorDiskKV")[0]?.last);
    latelyChanged = [...new Set([...changed, ...latelyChanged])].slice(0, MAX_LATELY_CHANGED);
    return [...known.values()];
  };
}

/** The latest first, which is the order to read them in. */
function idsOfChats(database: Database): string[] {
  return database
    .all(`SELECT key ${CHAT_KEYS} ORDER BY rowid DESC`)
    .map(({ key }) => String(key).slice(CHAT.length));
}

function countChats(database: Database): number {
  return Number(database.all(`SELECT count(*) AS count ${CHAT_KEYS}`)[0]?.count);
}

function ownersSince(database: Database, lastRow: number): string[] {
  const rows = database.all(
    "SELECT key FROM cursorDiskKV NOT INDEXED WHERE rowid > ?",
    lastRow - REUSED_ROWS,
  );
  return rows.flatMap(({ key }) => /^(?:composerData|bubbleId):([^:]+)/.exec(String(key))?.[1] ?? []);
}

function describe(database: Database, id: string, modifiedMs: number): StoredSession | undefined {
  try {
    const [state] = database.all(STATE, id);
    if (!state) return undefined;
    const sizeBytes = Number(state.bytes) + Number(state.count) * USUAL_BUBBLE_BYTES;
    return { id, version: hash("sha1", Object.values(state).join(), "base64url"), sizeBytes, modifiedMs };
  } catch (error) {
    // A damaged page costs only the chats that lie on it. Reading those reports it.
    if (!isDamaged(error)) throw error;
    return { id, version: "damaged", sizeBytes: 0, modifiedMs };
  }
}

/** A chat's own times are inside its row. It was last written no later than the files were. */
function modifiedMsOf({ path }: Database): number {
  return Math.max(
    ...[path, `${path}-wal`].map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0),
  );
}
