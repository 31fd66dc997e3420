import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Input, Output } from "../../../shared/ipc/contract.ts";
import type { Launch } from "../../../shared/ipc/methods/resume.ts";
import type { Settings } from "../../../shared/model/settings.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { inert } from "../../../shared/text/inert.ts";
import { inertMentions } from "../../../shared/text/inert-mentions.ts";
import type { OpenSession } from "../../catalog/session/open-session.ts";
import type { Host } from "../../files/host.ts";
import { type Invocation, pastableLine } from "../../programs/command-line.ts";
import { writeLaunchFile } from "../../programs/launch-file.ts";
import { findProgram } from "../../programs/find-program.ts";
import { userPath } from "../../programs/user-path.ts";
import { openReason } from "../../sources/launching.ts";
import { SOURCES } from "../../sources/registry.ts";
import type { Source } from "../../sources/source.ts";
import { inheritedVariables, isInNamedFolder, MERELY_OPENED, variablesFor } from "./config-folder.ts";

/** Linux takes 128 KiB in one argument, and a tool's wrapper may add to it. */
const MAX_ARGUMENT_BYTES = 100_000;
/** On Windows npm installs batch files, whose arguments cmd reads as syntax and cuts at 8191 characters. */
const SAFE_FOR_CMD = /^[^"%!^&|<>()\n]{0,1500}$/;
/** An option, a file to attach, or what may be a subcommand. */
const PASSES_FOR_SYNTAX = /^[-@]|^[\w-]+$/;

/** `obstacle` says why it may only be copied. */
type Plan = { source: Source; invocation: Invocation; obstacle: string | null };

export function resumeCommandOf(session: OpenSession, settings: Settings): string | null {
  const plan = planResume(session, settings);
  return plan && pastableLine(plan.invocation, session.place.host.platform);
}

export async function prepareLaunch(
  session: OpenSession,
  request: Input<"prepareLaunch">,
  settings: Settings,
): Promise<Launch> {
  const { tool } = request;
  const { place, summary } = session;
  const { host } = place;
  const plan = tool === undefined ? planResume(session, settings) : planStart(session, tool, settings);
  if (!plan) throw new ProblemError("refused", whyNoResume(session));
  const { source, invocation } = plan;
  const command = pastableLine(invocation, host.platform);
  const copy = (reason: string): Launch => ({ kind: "copy", command, reason });
  const obstacle = plan.obstacle ?? projectObstacle(invocation.folder);
  if (obstacle) return copy(obstacle);

  const PATH = await userPath(host);
  const [program = ""] = invocation.words;
  if (!findProgram(program, PATH)) return copy(`The ${program} command was not found.`);
  const text = promptText(request);
  if (text && !source.launching) return copy(`${source.label} cannot be started with a prompt.`);
  const words = [...invocation.words];
  if (text && source.launching) words.push(...source.launching.promptWords(asArgument(text, host)));
  if (host.platform === "win32" && !words.every((word) => SAFE_FOR_CMD.test(word)))
    return copy("A path has a character that Windows could take for a command.");
  return {
    kind: "ready",
    command,
    words,
    folder: invocation.folder ?? host.homeDir,
    env: host.platform === "win32" ? invocation.env : { ...invocation.env, PATH },
    openReason: tool === undefined ? openReason(source, place, summary.status === "running") : null,
  };
}

export async function handOverTools(host: Host): Promise<Output<"handOverTools">> {
  const path = await userPath(host);
  return SOURCES.flatMap(({ name, label, launching }) =>
    launching ? { name, label, isInstalled: Boolean(findProgram(launching.program, path)) } : [],
  );
}

/** Why an agent cannot work in this folder, or null. */
export function projectObstacle(folder: string | null): string | null {
  if (folder === null) return null;
  if (!isAbsolute(folder) || inert(folder) !== folder)
    return `The project folder ${inert(folder)} is not a path of this machine.`;
  try {
    if (statSync(folder).isDirectory()) return null;
  } catch {
    // Whatever the cause, no agent can start there.
  }
  return `The project folder ${folder} is gone.`;
}

function planResume({ source, place, summary }: OpenSession, settings: Settings): Plan | null {
  const words = summary.keptCopy ? null : source.resume?.(place);
  if (!words) return null;
  const env = variablesFor(source, place, settings);
  const invocation = { words, folder: place.header.project, env: env ?? {} };
  return { source, invocation, obstacle: env ? null : MERELY_OPENED };
}

function planStart({ listed, place: { header, host } }: OpenSession, tool: string, settings: Settings): Plan {
  const source = SOURCES.find(({ name }) => name === tool);
  if (!source?.launching) {
    const names = SOURCES.flatMap(({ name, launching }) => (launching ? name : [])).join(", ");
    throw new ProblemError(
      "invalid-input",
      `Loopscope cannot start a tool named ${tool}.`,
      `Choose one of ${names}.`,
    );
  }
  return {
    source,
    invocation: {
      words: [source.launching.program],
      folder: header.project,
      env: inheritedVariables(source, host),
    },
    obstacle: isInNamedFolder(listed, settings, host) ? null : MERELY_OPENED,
  };
}

function whyNoResume({ source, summary, place }: OpenSession): string {
  if (summary.keptCopy) return "This is a kept copy, and no agent reads one.";
  if (place.header.parent) return "A sub-agent is not resumed on its own. Resume its parent session.";
  return `No command reopens this session in ${source.label}.`;
}

/** A handoff quotes a log. A prompt for the session's own tool is the user's, and keeps its mentions. */
export function promptText({ tool, prompt = "" }: Input<"prepareLaunch">): string {
  // Right-to-left text has these marks around its code, and reads the same to a model without them.
  const text = prompt.replace(/\p{Bidi_Control}/gu, "");
  return inert(tool === undefined ? text : inertMentions(text)).trim();
}

/** So that no tool takes it for anything else. */
export function asText(prompt: string): string {
  return PASSES_FOR_SYNTAX.test(prompt) ? ` ${prompt}` : prompt;
}

function asArgument(prompt: string, { platform, dataDir }: Host): string {
  const fits =
    platform === "win32" ? SAFE_FOR_CMD.test(prompt) : Buffer.byteLength(prompt) <= MAX_ARGUMENT_BYTES;
  if (fits) return asText(prompt);
  return `My message is in the file ${writeLaunchFile(dataDir, ".md", prompt)} - read all of it, and answer that.`;
}
