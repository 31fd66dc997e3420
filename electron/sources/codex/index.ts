import { resumeCommand } from "../resume-command.ts";
import type { Source } from "../source.ts";
import { bodiesOf } from "./bodies.ts";
import { loadContext } from "./context.ts";
import { diffsOf } from "./diffs.ts";
import { editing } from "./editing.ts";
import { forking } from "./forking.ts";
import { inheritedRollouts } from "./history-base.ts";
import { rootOf, sessionFolders, standingOf, subAgentPlaces } from "./layout.ts";
import { claimsLine } from "./line-types.ts";
import { livenessOf } from "./liveness.ts";
import { CodexReader } from "./reader.ts";
import { applySideFiles, ownLines, sidePaths } from "./side-files.ts";

export const codex: Source = {
  name: "codex",
  label: "Codex",
  folders: sessionFolders,
  neverRead: /^auth\.json$/,
  idsAreUnique: true,
  standing: standingOf,
  lines: { claims: claimsLine, reader: (path) => new CodexReader(path), bodies: bodiesOf },
  side: { paths: sidePaths, apply: applySideFiles, ownLines },
  beginsIn: inheritedRollouts,
  subAgents: subAgentPlaces,
  liveness: livenessOf,
  diffs: diffsOf,
  context: loadContext,
  resume: ({ header }) => resumeCommand(["codex", "resume"], header.id),
  launching: {
    program: "codex",
    promptWords: (prompt) => [prompt],
    variables: ["CODEX_HOME", "CODEX_SQLITE_HOME"],
    findsBy: ({ path }) => ({ variable: "CODEX_HOME", configFolder: rootOf(path) }),
  },
  forking,
  editing,
};
