import { basename } from "node:path";
import { asString } from "../../files/json-value.ts";
import { readDocument } from "../../files/log-bytes.ts";
import type { Header, Outline } from "../../stores/outline.ts";
import { pickLines } from "../../stores/pick-lines.ts";
import { readDatabase } from "../../stores/read-only-sqlite.ts";
import { readSideObject } from "../../stores/side-file.ts";
import { readOnly } from "../editing.ts";
import { resumeCommand } from "../resume-command.ts";
import type { AgentContext, SessionPlace, Source } from "../source.ts";
import { withLastWrite } from "../transcript/last-write.ts";
import { diffsOf } from "./database/edits.ts";
import { chatLister, describeChat } from "./database/listing.ts";
import { outlineOfChat } from "./database/outline.ts";
import { loadChat, TABLES } from "./database/rows.ts";
import { claimsSnapshot, loadSnapshot } from "./database/saved-chat.ts";
import {
  cliMetaFile,
  cursorFolders,
  DATABASE_NAME,
  isOtherData,
  rankOfTranscript,
  slugOfTranscript,
  subAgentFolders,
} from "./layout.ts";
import { folderOnDisk } from "./slugs.ts";
import { isMessageLine } from "./transcript/entries.ts";
import { bodiesOfLine, readTextTranscript, transcriptReader } from "./transcript/reader.ts";
import { claimsText, entriesOfText } from "./transcript/text-form.ts";

/** Above every transcript's, since the editor's rows also have results and times. */
const EDITOR_RANK = 4;

export const cursor: Source = {
  name: "cursor",
  label: "Cursor",
  folders: cursorFolders,
  neverRead: /^((auth|cli-config|mcp|mcp-auth)\.json|state\.vscdb\.backup)$/,
  passesOver: isOtherData,
  idsAreUnique: true,
  standing: ({ path, header }) => ({
    isNamedRight: !isOfEditor(header) || DATABASE_NAME.test(basename(path)),
    storage: isOfEditor(header) ? EDITOR_RANK : rankOfTranscript(path),
  }),
  lines: { claims: isMessageLine, reader: transcriptReader, bodies: bodiesOfLine },
  document: { claims: (head, path) => claimsSnapshot(head) || claimsText(head, path), read: readWhole },
  database: {
    fileName: DATABASE_NAME,
    tables: TABLES,
    // Before the composer, as in other editors, it has only `ItemTable`, and is sound.
    claims: (tables) => tables.has("cursorDiskKV") || tables.has("ItemTable"),
    lister: chatLister,
    describe: describeChat,
    read: (database, id) => outlineOfChat(loadChat(database, id), "database"),
    snapshot: (database, id) => `${JSON.stringify(loadChat(database, id))}\n`,
  },
  side: {
    paths: ({ path, header }) => [cliMetaFile(path, header.project) ?? []].flat(),
    apply: withSideFacts,
  },
  subAgents: ({ path }) => ({ paths: subAgentFolders(path) }),
  diffs: diffsOf,
  context: contextOf,
  resume: ({ header }) => (header.own?.isCli ? resumeCommand(["cursor-agent", "--resume"], header.id) : null),
  forking: {
    kind: "none",
    reason:
      "Cursor goes on from its own databases, which Loopscope never writes to. Edit that prompt in Cursor.",
  },
  editing: readOnly("Cursor"),
};

function isOfEditor({ own }: Header): boolean {
  return own?.medium === "database" || own?.medium === "snapshot";
}

function readWhole(path: string): Outline[] {
  if (!claimsSnapshot(readDocument(path))) return [readTextTranscript(path)];
  return [outlineOfChat(loadSnapshot(path), "snapshot") ?? []].flat();
}

function withSideFacts({ path, header, host }: SessionPlace): Header {
  if (isOfEditor(header)) return header;
  const slug = slugOfTranscript(path);
  const guess = slug === header.project ? folderOnDisk(slug, host) : undefined;
  const known = { ...withLastWrite(header, path), ...(guess && { project: guess, isProjectGuessed: true }) };
  const metaFile = cliMetaFile(path, known.project);
  if (!metaFile) return known;
  const { title, cwd } = readSideObject(metaFile) ?? {};
  const project = asString(cwd);
  return {
    ...known,
    ...(project && { project, isProjectGuessed: false }),
    title: asString(title)?.trim() || null,
    createdBy: "CLI",
    own: { ...header.own, isCli: true },
  };
}

/** Of a chat in the editor, the messages from the last summary on. A transcript marks no summary. */
async function contextOf({ path, header: { id, title, own } }: SessionPlace): Promise<AgentContext> {
  const meta = { id, title };
  if (own?.medium === "text") return { meta, messages: entriesOfText(path) };
  if (own?.medium === undefined)
    return {
      meta,
      messages: await pickLines(
        path,
        ({ value }) => (isMessageLine(value) ? {} : undefined),
        (lines) => lines,
      ),
    };
  const { bubbles } =
    own.medium === "snapshot"
      ? loadSnapshot(path)
      : readDatabase(path, TABLES, (database) => loadChat(database, id));
  return {
    meta,
    messages: bubbles.slice(
      Math.max(
        0,
        bubbles.findLastIndex((bubble) => bubble.conversationSummary),
      ),
    ),
  };
}
