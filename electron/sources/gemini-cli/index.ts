import { dirname } from "node:path";
import { asLines } from "../../files/as-lines.ts";
import { type EditTarget, missingHeaderReason, type RenamePlan } from "../editing.ts";
import { resumeCommand } from "../resume-command.ts";
import type { Source } from "../source.ts";
import { diffsOf } from "../transcript/gemini/diffs.ts";
import { authorOfDocument, readChatDocument } from "../transcript/gemini/document.ts";
import { filesOfSameChat, parentFiles } from "../transcript/gemini/early-sub-agents.ts";
import { pathsIn } from "../transcript/paths-in.ts";
import { loadContext } from "./context.ts";
import { forking } from "./forking.ts";
import { isOtherData, projectFiles, sessionFolders, standingOf, withProject } from "./layout.ts";
import { bodiesOf, claimsLine, GeminiReader } from "./reader.ts";

export const geminiCli: Source = {
  name: "gemini-cli",
  label: "Gemini CLI",
  folders: sessionFolders,
  neverRead:
    /^(oauth_creds|gemini-credentials|google_accounts|(mcp|a2a)-oauth-tokens(-v2)?|settings)\.json$|^\.env$/,
  passesOver: isOtherData,
  standing: standingOf,
  lines: { claims: claimsLine, reader: (path) => new GeminiReader(path), bodies: bodiesOf },
  document: { claims: (ends, path) => authorOfDocument(ends, path) === "gemini", read: readChatDocument },
  side: { paths: projectFiles, apply: withProject },
  needs: parentFiles,
  subAgents: ({ path, header }) => ({
    paths: [...pathsIn(dirname(path), (name) => name === header.id), ...filesOfSameChat(path)],
  }),
  diffs: diffsOf,
  context: loadContext,
  resume: ({ header }) => (header.parent ? null : resumeCommand(["gemini", "--resume"], header.id)),
  launching: {
    program: "gemini",
    promptWords: (prompt) => ["--prompt-interactive", prompt],
    variables: ["GEMINI_CLI_HOME"],
  },
  forking,
  editing: {
    busy: async ({ running }) => (running ? "Gemini CLI may still be working in this session." : null),
    planRename: async (target, title) => planRename(target, title ?? ""),
    compactRefusal: async () => "Gemini CLI takes no summary from outside. Use /compress in Gemini CLI.",
  },
};

/** Gemini itself appends this line to sessions that another process has open. */
function planRename({ header }: EditTarget, title: string): RenamePlan {
  if (header.parent) return { kind: "keep", reason: "Gemini CLI has no title for a sub-agent." };
  if (header.own?.isDocument)
    return { kind: "keep", reason: "Gemini CLI rewrites a session of this older form as a whole." };
  if (!header.own?.hasHeader) return { kind: "keep", reason: missingHeaderReason("Gemini CLI") };
  return { kind: "append", text: asLines({ $set: { summary: title } }) };
}
