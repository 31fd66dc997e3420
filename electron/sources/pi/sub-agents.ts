import { basename, dirname } from "node:path";
import { asArray, asObject, asString, type JsonObject } from "../../files/json-value.ts";
import type { Header } from "../../stores/outline.ts";
import type { SessionPlace, SubAgentPlaces } from "../source.ts";
import { pathsIn } from "../transcript/paths-in.ts";
import { headerOfFile, idOfFile } from "./layout.ts";

// pi has no sub-agents of its own. These are the runs of the pi-subagents extension.

/** A run lies below the folder that has its parent's file name. */
const BELOW_PARENT =
  /^(.+)[\\/](?:forks|[^\\/]+[\\/](?:run-\d+|async-[^\\/]+)(?:[\\/](?:parallel|dynamic)-[\d-]+)?)[\\/][^\\/]+$/;
const RUN_FOLDER = /([^\\/]+)[\\/](run-\d+)[\\/]session\.jsonl$/;
const DAY_IN_NAME = /^(\d{4}-\d\d-\d\d)T.*\.jsonl$/;
/** Lines such as `[Read from: plan.md]` may come first. */
const FORKED_TASK =
  /^(?:Task: )?(?:\[[^\n]*\]\n+)*You are a delegated subagent running from a fork of the parent session\./;

/** It holds each run's events again, and they start like a session. */
export function isArtifacts(path: string): boolean {
  return basename(path) === "subagent-artifacts";
}

/** Earlier versions put a run that inherits its parent's history beside the parent, like any fork. */
export function isForkedTask(prompt: string): boolean {
  return FORKED_TASK.test(prompt);
}

export function withParent({ path, header }: SessionPlace): Header {
  const id = parentByPlace(path) ?? (header.own?.isForkedTask ? header.forkedFromId : undefined);
  return id ? { ...header, parent: { id, childName: nameOfRun(path) }, forkedFromId: undefined } : header;
}

/** A name starts with its time, and a run beside its parent began while that was at work. */
export function subAgentPlaces({ path }: SessionPlace, lastActiveAt: number): SubAgentPlaces {
  const [folder, own] = [dirname(path), basename(path)];
  return {
    paths: pathsIn(folder, (name) => own.startsWith(`${name}.jsonl`)),
    candidates: pathsIn(
      folder,
      (name) => name > own && Date.parse(DAY_IN_NAME.exec(name)?.[1] ?? "") <= lastActiveAt,
    ),
  };
}

/** The runs that a call waited for. One in the background has no file yet when its call returns. */
export function runsOf({ toolName, details }: JsonObject): string[] | undefined {
  if (toolName !== "subagent") return undefined;
  const files = asArray(asObject(details).results).flatMap(
    (run) => asString(asObject(run).sessionFile) ?? [],
  );
  return files.length > 0 ? files.map(nameOfRun) : undefined;
}

function parentByPlace(path: string): string | undefined {
  const folder = BELOW_PARENT.exec(path)?.[1];
  return folder && asString(headerOfFile(`${folder}.jsonl`)?.id);
}

/** The same wherever the sessions are moved to. */
function nameOfRun(path: string): string {
  return RUN_FOLDER.exec(path)?.slice(1).join("/") ?? idOfFile(path);
}
