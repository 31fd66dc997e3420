import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isProvenUnlocked } from "../../files/file-locks.ts";
import { asNumber, asText } from "../../files/json-value.ts";
import type { Outline } from "../../stores/outline.ts";
import { type Editing, readOnly } from "../editing.ts";
import type { Launching } from "../launching.ts";
import type { Relative } from "../relative.ts";
import { resumeCommand } from "../resume-command.ts";
import type { Liveness, SessionPlace, Source } from "../source.ts";
import { pathsIn } from "../transcript/paths-in.ts";
import { contextOf } from "./context.ts";
import { diffsOf } from "./diffs.ts";
import { forkingOf } from "./forking.ts";
import { dataFolders, DATABASE_NAME, isOtherData, isSessionFile } from "./layout.ts";
import { outlineOf } from "./outline.ts";
import type { SavedSession } from "./saved-session.ts";
import { holdsSessions, loadFromDatabase, sessionInDatabaseAt, TABLES } from "./storage/database.ts";
import { claimsDocument, documentOf, loadDocument } from "./storage/document.ts";
import { changingFiles, loadFromFiles } from "./storage/json-files.ts";
import { describeSession, sessionLister } from "./storage/listing.ts";

export const opencode: Source = {
  name: "opencode",
  label: "OpenCode",
  folders: dataFolders,
  neverRead: /^(mcp-)?auth\.json$/,
  passesOver: isOtherData,
  idsAreUnique: true,
  standing: ({ path, header }) => ({
    isNamedRight: DATABASE_NAME.test(basename(path)) || isSessionFile(path),
    storage: asNumber(header.own?.storage),
  }),
  database: {
    fileName: DATABASE_NAME,
    tables: TABLES,
    claims: holdsSessions,
    lister: sessionLister,
    describe: describeSession,
    read: (database, id) => outlineOf(loadFromDatabase(database, id), "database"),
    snapshot: (database, id) => documentOf(loadFromDatabase(database, id)),
  },
  fileSet: {
    claims: isSessionFile,
    changing: changingFiles,
    read: (path) => outlineOf(loadFromFiles(path), "files"),
    snapshot: (path) => documentOf(loadFromFiles(path)),
  },
  document: { claims: claimsDocument, read: readDocument },
  subAgents: ({ path }) => ({
    candidates: isSessionFile(path) ? pathsIn(dirname(path), (name) => name.startsWith("ses_")) : [],
  }),
  liveness: livenessOf,
  diffs: diffsOf,
  context: async (place) => contextOf(load(place)),
  resume: resumeWith("opencode"),
  launching: launchingOf("opencode"),
  forking: forkingOf({ program: "opencode", label: "OpenCode" }),
  editing: editingOf("OpenCode"),
};

export const kiloCli: Relative = {
  ...opencode,
  label: "Kilo CLI",
  wrote: ({ header }) => header.own?.isKilo === true,
  resume: resumeWith("kilo"),
  launching: launchingOf("kilo"),
  forking: forkingOf({ program: "kilo", label: "Kilo CLI" }),
  editing: editingOf("Kilo CLI"),
};

function resumeWith(program: string): Source["resume"] {
  return ({ header }) =>
    header.own?.medium === "document" ? null : resumeCommand([program, "-s"], header.id);
}

function launchingOf(program: string): Launching {
  return {
    program,
    promptWords: (prompt) => ["--prompt", prompt],
    variables: ["XDG_DATA_HOME", "OPENCODE_DB", "KILO_DB"],
  };
}

function editingOf(label: string): Editing {
  return {
    ...readOnly(label),
    compactRefusal: async () => `Loopscope never writes to ${label}'s storage. Use /compact in ${label}.`,
  };
}

function readDocument(path: string): Outline[] {
  const session = loadDocument(path);
  return asText(session.info.id).startsWith("ses_") ? [outlineOf(session, "document")] : [];
}

function load({ path, header }: SessionPlace): SavedSession {
  if (header.own?.medium === "database") return sessionInDatabaseAt(path, header.id);
  return header.own?.medium === "files" ? loadFromFiles(path) : loadDocument(path);
}

/** No session has a lock. An open OpenCode keeps a write-ahead log, and a killed one leaves that unlocked. */
function livenessOf({ path, header, host }: SessionPlace): Liveness {
  if (header.own?.medium !== "database")
    return { state: header.own?.medium === "files" ? "unknown" : "closed" };
  const isClosed = !existsSync(`${path}-wal`) || (host.platform === "linux" && isProvenUnlocked(path));
  return { state: isClosed ? "closed" : "unknown" };
}
