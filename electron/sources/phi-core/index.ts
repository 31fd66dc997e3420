import { dirname } from "node:path";
import { sessionPath } from "../../phi-format/session-path.ts";
import { journalsDir, recordingsDir, writerLives } from "../../recorder/live/journal.ts";
import type { Source } from "../source.ts";
import { pathsIn } from "../transcript/paths-in.ts";
import { bodiesOf } from "./bodies.ts";
import { contextOf } from "./context.ts";
import { editing } from "./editing.ts";
import { claimsDocument, readSessionFile } from "./read-document.ts";
import { claimsEventLine, EventsReader } from "./read-events.ts";

export const phiCore: Source = {
  name: "phi-core",
  label: "phi-core",
  // phi-core has no usual folder: each program picks its own.
  folders: (host) => [recordingsDir(host), journalsDir(host)],
  // No agent resumes from a file of events.
  standing: ({ path, header: { id, savesTo } }) => ({
    isNamedRight: savesTo !== undefined || path === sessionPath(id, dirname(path)),
  }),
  document: { claims: claimsDocument, read: readSessionFile },
  lines: { claims: claimsEventLine, reader: (path) => new EventsReader(path), bodies: bodiesOf },
  subAgents: ({ path }) => ({ candidates: pathsIn(dirname(path), (name) => name.endsWith(".json")) }),
  liveness({ path, header, host }) {
    if (header.savesTo === undefined) return { state: "unknown" };
    if (!writerLives(path, host)) return { state: "closed" };
    return { state: header.own?.isOpen ? "working" : "idle" };
  },
  context: contextOf,
  loopContext: contextOf,
  forking: { kind: "none", reason: "phi-core is a library, and has no command that could open a fork." },
  editing,
};
