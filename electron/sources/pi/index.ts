import { basename, dirname, resolve } from "node:path";
import { asObject, type JsonObject } from "../../files/json-value.ts";
import type { Source } from "../source.ts";
import { bodiesOf } from "./bodies.ts";
import { loadContext } from "./context.ts";
import { diffsOf } from "./diffs.ts";
import { editing } from "./editing.ts";
import { forking } from "./forking.ts";
import { idOfFile, sessionFolders } from "./layout.ts";
import { runsInProject } from "./processes.ts";
import { PiReader } from "./reader.ts";
import { isArtifacts, subAgentPlaces, withParent } from "./sub-agents.ts";

export const pi: Source = {
  name: "pi",
  label: "pi",
  folders: sessionFolders,
  neverRead: /^auth\.json$/,
  passesOver: isArtifacts,
  standing: ({ path, header }) => ({
    isNamedRight: idOfFile(path) === header.id,
    isPlacedRight: /^--.*--$/.test(basename(dirname(path))),
  }),
  lines: { claims: claimsLine, reader: (path) => new PiReader(path), bodies: bodiesOf },
  side: { paths: () => [], apply: withParent },
  subAgents: subAgentPlaces,
  diffs: diffsOf,
  context: loadContext,
  // By path, since two files can share an id. An absolute one cannot be taken for an option.
  resume: ({ path }) => ["pi", "--session", resolve(path)],
  launching: {
    program: "pi",
    promptWords: (prompt) => [prompt],
    variables: ["PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"],
    findsBy: () => "path",
    mayBeOpen: ({ header, host }) => runsInProject(header.project, host),
  },
  forking,
  editing,
};

function claimsLine(value: JsonObject): boolean {
  if (typeof value.id !== "string") return false;
  if (value.type === "session") return typeof value.cwd === "string" || typeof value.version === "number";
  // Factory's Droid chains messages in the same way, but gives them no time of their own.
  const { role, timestamp } = asObject(value.message);
  return (
    value.type === "message" && "parentId" in value && typeof role === "string" && timestamp !== undefined
  );
}
