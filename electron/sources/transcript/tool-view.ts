import type { Body, Todo, ToolView } from "../../../shared/model/item.ts";
import { asArray, asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { pathFrom } from "./shell-files.ts";
import { scriptOf } from "./shell-steps.ts";

// Agents give their tools much the same names and arguments, so one table serves every source.
const SHELL =
  /^(bash|shell|exec|powershell|local_shell|(run_)?shell_command|(exec|execute)_command|run_commands|run_in_terminal|run_terminal_(cmd|command(_v2)?))$/i;
const READ = /^(read|read_file)$/i;
const WRITE = /^(write|write_file|create_file)$/i;
const EDIT = /^(edit|edit_file|multiedit|notebookedit|str_replace)$/i;
const QUESTION =
  /^(AskUserQuestion|(Enter|Exit)PlanMode|request_user_input|request_permissions|ask_user(_question)?|ask_(followup_)?question|AskQuestion|question|exit_plan_mode)$/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const PATCH_COMMAND =
  /^\s*(?:cd (["']?)([^\n"'$]+?)\1 && )?apply_?patch ?<<-? ?["']?(\w+)["']?\s*\n(\*\*\* Begin Patch\n[^]*\n\*\*\* End Patch)\s+\3\s*$/;
const OTHER: ToolView = { kind: "other" };

export function isShellTool(name: string): boolean {
  return SHELL.test(name);
}

/** A tool that does nothing but wait for the person's answer. */
export function isQuestionTool(name: string): boolean {
  return QUESTION.test(name);
}

/** What kind of work a call does: as its source says, else told by its name and input. */
export function viewOfCall(name: string, { view, input, text }: Partial<Body>): ToolView {
  return view ?? viewOfTool(name, input ?? text);
}

export function viewOfTool(name: string, input: unknown): ToolView {
  const fields = asObject(input);
  if (isShellTool(name)) return shellView(fields.command ?? fields.cmd);
  if (name === "apply_patch" || name === "patch")
    return patchView(asString(input) ?? asString(fields.input ?? fields.patch ?? fields.patchText));
  const todos = fields.todos ?? fields.plan;
  if (Array.isArray(todos)) return { kind: "todo", todos: todos.map((todo) => toTodo(asObject(todo))) };

  const path = asString(fields.file_path ?? fields.filePath ?? fields.path ?? fields.notebook_path);
  if (path === undefined) return OTHER;
  if (READ.test(name)) return { kind: "read", path };
  if (WRITE.test(name)) return { kind: "write", path, text: asString(fields.content ?? fields.text) ?? "" };
  if (!EDIT.test(name)) return OTHER;
  const edits = Array.isArray(fields.edits) ? fields.edits.map(asObject) : [fields];
  return { kind: "edit", path, edits: edits.map(toEdit) };
}

export function filesWritten(view: ToolView): string[] | undefined {
  if (view.kind === "edit" || view.kind === "write") return [view.path];
  return view.kind === "patch" ? view.paths : undefined;
}

/** The folder that a command is told to run in. */
export function workdirOf(name: string, input: unknown): string | undefined {
  if (!isShellTool(name)) return undefined;
  const fields = asObject(input);
  return asString(
    fields.workdir ?? fields.working_directory ?? fields.dir_path ?? fields.directory ?? fields.cwd,
  );
}

function shellView(command: unknown): ToolView {
  if (typeof command === "string") return commandView(command);
  const words = asArray(command).filter((word) => typeof word === "string");
  if (words[0] === "apply_patch") return patchView(words[1]);
  if (words.length === 0) return OTHER;
  return commandView(scriptOf(words) ?? words.join(" "));
}

/** Codex applies a patch itself when that is all that a command does. */
function commandView(command: string): ToolView {
  const [, , folder, , patch] = PATCH_COMMAND.exec(command) ?? [];
  if (patch === undefined) return { kind: "shell", command };
  const placed = (line: string, path: string): string =>
    folder ? line.slice(0, -path.length) + pathFrom(folder, path) : line;
  return patchView(patch.replace(PATCHED_FILE, placed));
}

function patchView(patch: string | undefined): ToolView {
  if (patch === undefined) return OTHER;
  return {
    kind: "patch",
    patch,
    paths: Array.from(patch.matchAll(PATCHED_FILE), (match) => (match[1] ?? "").trim()),
  };
}

function toEdit(edit: JsonObject): { before: string; after: string } {
  return {
    before: asString(edit.old_string ?? edit.oldString ?? edit.oldText ?? edit.old_text ?? edit.old) ?? "",
    after:
      asString(
        edit.new_string ?? edit.newString ?? edit.newText ?? edit.new_text ?? edit.new ?? edit.new_source,
      ) ?? "",
  };
}

function toTodo(todo: JsonObject): Todo {
  return { text: asString(todo.content ?? todo.step ?? todo.text) ?? "", state: todoStateOf(todo.status) };
}

export function todoStateOf(status: unknown): Todo["state"] {
  return status === "completed" ? "done" : status === "in_progress" ? "active" : "open";
}
