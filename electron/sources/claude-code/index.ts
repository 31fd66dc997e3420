import { dirname, join } from "node:path";
import { resumeCommand } from "../resume-command.ts";
import type { Source } from "../source.ts";
import { bodiesOf } from "./bodies.ts";
import { loadContext } from "./context.ts";
import { diffsOf } from "./diffs.ts";
import { editing } from "./editing.ts";
import { forking } from "./forking.ts";
import { outputsFolder, projectsFolders, rootOf, standingOf, subAgentPlaces } from "./layout.ts";
import { claimsLine } from "./line-types.ts";
import { livenessOf } from "./liveness.ts";
import { ClaudeCodeReader } from "./reader.ts";
import { applySideFiles, sidePaths } from "./side-files.ts";

export const claudeCode: Source = {
  name: "claude-code",
  label: "Claude Code",
  folders: projectsFolders,
  neverRead: /\.key$|^\.credentials\.json$|^\.claude\.json/,
  standing: standingOf,
  lines: { claims: claimsLine, reader: (path) => new ClaudeCodeReader(path), bodies: bodiesOf },
  side: { paths: sidePaths, apply: applySideFiles },
  needs: ({ path }) => [join(dirname(path), outputsFolder(path))],
  subAgents: subAgentPlaces,
  liveness: livenessOf,
  diffs: diffsOf,
  context: loadContext,
  resume: ({ header }) => (header.parent ? null : resumeCommand(["claude", "--resume"], header.id)),
  launching: {
    program: "claude",
    promptWords: (prompt) => [prompt],
    variables: ["CLAUDE_CONFIG_DIR"],
    findsBy: ({ path }) => ({ variable: "CLAUDE_CONFIG_DIR", configFolder: rootOf(path) }),
  },
  forking,
  editing,
};
