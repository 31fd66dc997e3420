import { basename, dirname } from "node:path";
import { resumeCommand } from "../resume-command.ts";
import type { Source } from "../source.ts";
import { diffsOf } from "../transcript/gemini/diffs.ts";
import { authorOfDocument, readChatDocument } from "../transcript/gemini/document.ts";
import { filesOfSameChat, parentFiles } from "../transcript/gemini/early-sub-agents.ts";
import { loadContext } from "./context.ts";
import { editing } from "./editing.ts";
import { forking } from "./forking.ts";
import {
  endingFiles,
  idOfFile,
  isOtherData,
  rootOf,
  sessionFolders,
  subAgentFolders,
  telemetryFile,
} from "./layout.ts";
import { holderOf, livenessOf } from "./liveness.ts";
import { QwenReader } from "./reader.ts";
import { bodiesOf, claimsLine } from "./records.ts";

export const qwenCode: Source = {
  name: "qwen-code",
  label: "Qwen Code",
  folders: sessionFolders,
  neverRead: /^(oauth_creds|mcp-oauth-tokens(-v2)?|settings)\.json$|^\.env$/,
  passesOver: isOtherData,
  standing: ({ path, header }) => ({
    isNamedRight: idOfFile(path) === header.id,
    isPlacedRight: basename(dirname(path)) === "chats",
  }),
  lines: {
    claims: claimsLine,
    reader: (path) => new QwenReader(path),
    bodies: bodiesOf,
    alsoReads: endingFiles,
  },
  document: { claims: (ends, path) => authorOfDocument(ends, path) === "qwen", read: readChatDocument },
  needs: (place) => [telemetryFile(place.path), ...parentFiles(place)],
  subAgents: ({ path }) => ({ paths: [...subAgentFolders(path), ...filesOfSameChat(path)] }),
  liveness: livenessOf,
  diffs: diffsOf,
  context: loadContext,
  resume: ({ header }) =>
    header.parent || header.own?.isDocument ? null : resumeCommand(["qwen", "--resume"], header.id),
  launching: {
    program: "qwen",
    promptWords: (prompt) => ["--prompt-interactive", prompt],
    variables: ["QWEN_HOME", "QWEN_RUNTIME_DIR"],
    findsBy: ({ path }) => ({ variable: "QWEN_RUNTIME_DIR", configFolder: rootOf(path) }),
    mayBeOpen: (place) => holderOf(place)?.isAlive === true,
  },
  forking,
  editing,
};
