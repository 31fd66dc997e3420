import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ask, request, say, writeJson, writeTask } from "../../support/logs/cline.ts";
import { openLogAt, START_MS } from "../../support/logs/write-log.ts";
import { scratchDir } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const texts = (...parts: string[]) => parts.map((text) => ({ type: "text", text }));
const details = (model: string) =>
  `<environment_details>\n<model>${model}</model>\n\n# Current Workspace Directory (/code/figs) Files\n</environment_details>`;
const asked = request({ apiProtocol: "openai" });
const model = (...content) => ({ role: "assistant", content });
const tool = (...content) => ({ role: "user", content });
const use = (name: string, input = {}, id = "u1") => ({ type: "tool_use", id, name, input });
const result = (content, id = "u1", fields = {}) => ({
  type: "tool_result",
  tool_use_id: id,
  content,
  ...fields,
});

/** Each record goes to its own file, in one order of time. */
function write(records, root = scratchDir()) {
  const start = [say("text", "Do it"), asked, tool(...texts("Do it", details("model-a")))];
  const dated = [...start, ...records].map((one, at) => ({ ...one, ts: START_MS + at * 1000 }));
  const path = writeTask(
    root,
    "t1",
    dated.filter(({ role }) => !role),
  );
  writeJson(
    join(path, "../api_conversation_history.json"),
    dated.filter(({ role }) => role),
  );
  return path;
}
const open = (...records) => openLogAt(write(records));
const callsIn = async (...records) => (await open(...records)).loops[0].items.filter((item) => item.tool);
const statesIn = async (...records) =>
  (await callsIn(...records)).map((call) => `${call.label} ${call.tool.state}`);

const DIFF = "@@ -7,2 +7,2 @@\n keep\n-figs\n+dates\n";
const edit = (path = "a.md", fields = {}) =>
  ask("tool", { tool: "appliedDiff", path, diff: DIFF, content: DIFF, diffStats: {} }, fields);
const editing = use("apply_diff", { path: "a.md" });
const SAVED = '{"path":"a.md","operation":"modified"}';
const NO_MATCH = "<error_details>\nNo match\n</error_details>";

test.each([
  [SAVED, { state: "ok" }],
  ['{"status":"denied","feedback":"no"}', { state: "refused" }],
  ["Changes were rejected by the user.", { state: "refused" }],
  ["File: a.md\nStatus: Denied by user", { state: "refused" }],
  ['{"status":"error","type":"access_denied"}', { state: "refused", byRule: true }],
  ["Tool [apply_diff] was not executed because one was used", { state: "refused", byRule: true }],
  ['{"status":"error","message":"It failed"}', { state: "error" }],
  [`{"status":"approved","feedback":"go"}\n\n${NO_MATCH}`, { state: "error" }],
  ["File: a.md\nError: ENOENT", { state: "error" }],
  ["File: a.md\nError: ENOENT\n\nFile: b.md\n1 | figs", { state: "ok" }],
  ["Command executed in '/a'. Exit code: 3\nOutput:", { state: "error", exitCode: 3 }],
  ["Command executed in '/a'. Process terminated by signal SIGKILL\nOutput:", { state: "error" }],
  ["Task was interrupted before this tool call could be completed.", { state: "cancelled" }],
])("a call's result is taken from the model's view: %j", async (text, facts) => {
  const answer = tool(result(texts(text, details("model-a"))));
  expect(await callsIn(edit(), model(editing), asked, answer)).toMatchObject([
    { tool: facts, output: { text } },
  ]);
});

test.each([
  ["The user denied this operation.", "refused"],
  ["The user approved this operation:\n<feedback>\ngo\n</feedback>\n\nSaved", "ok"],
  ["<files>\n<file><path>a.md</path><error>ENOENT</error></file>\n</files>", "error"],
])("so is that of a call in XML, also if the next request was deleted: %j", async (text, state) => {
  const records = [
    edit(),
    model(...texts("<apply_diff>")),
    tool(...texts("[apply_diff for 'a.md'] Result:", text)),
  ];
  for (const next of [asked, ask("resume_task")])
    expect(await statesIn(...records, next)).toEqual([`appliedDiff ${state}`]);
});

test("calls that were never shown are listed, and their errors count against no other", async () => {
  const uses = [
    editing,
    use("apply_diff", { path: "a.md" }, "u2"),
    use("write_to_file", { path: "key" }, "u3"),
  ];
  const answers = [
    result(NO_MATCH),
    result(SAVED, "u2"),
    result("Not in this mode", "u3", { is_error: true }),
  ];
  const done = [say("completion_result", "Done"), model(use("attempt_completion")), tool(result("More"))];
  expect(
    await statesIn(edit(), say("rooignore_error", "key"), model(...uses), asked, tool(...answers), ...done),
  ).toEqual(["appliedDiff ok", "apply_diff error", "write_to_file error"]);
});

test("a call after a retry has its result, and a summary that repeats it adds none", async () => {
  const summary = { ...model(editing), isSummary: true };
  const retry = say("api_req_retry_delayed", "500\nDown\n");
  expect(await statesIn(retry, edit(), model(editing), asked, summary, tool(result(SAVED)))).toEqual([
    "appliedDiff ok",
  ]);
});

test("a patch's result is that of its first file", async () => {
  const rows = [edit("a.md", { isAnswered: true }), edit("b.md", { isAnswered: true }), edit("c.md")];
  const patch = model(use("apply_patch", { patch: "a.md b.md c.md" }));
  expect(await statesIn(...rows, patch, asked, tool(result(SAVED)))).toEqual(
    ["ok", "unrecorded", "refused"].map((state) => `appliedDiff ${state}`),
  );
});

test.each([
  ["with the model's view", true, true, ["a.md", "b.md"]],
  ["without it", false, true, ["a.md", "b.md"]],
  ["or no later one without that list", true, false, ["a.md"]],
])(
  "a patch in Kilo changed the files that its task lists as saved, %s",
  async (_, hasView, hasList, changed) => {
    const patch = model(use("apply_patch", { patch: "a.md b.md c.md" }));
    const root = join(scratchDir(), "kilocode.kilo-code");
    const path = write([edit("a.md"), edit("b.md"), edit("c.md"), patch, asked, tool(result(SAVED))], root);
    const listed = (file, secs, record_source = "roo_edited") => ({
      path: file,
      record_source,
      roo_edit_date: START_MS + secs * 1000,
    });
    const files = [
      listed("a.md", 3.5),
      listed("./b.md", 4.5),
      listed("c.md", 5.5, "read_tool"),
      listed("c.md", 1),
      listed("c.md", 60),
    ];
    if (hasList) writeJson(join(path, "../task_metadata.json"), { files_in_context: files });
    if (!hasView) rmSync(join(path, "../api_conversation_history.json"));
    const { ask: call, catalog } = await openService([root]);
    const changes = async () =>
      (await call("sessionChanges", { key: "cline:t1" })).files.map(({ relativePath }) => relativePath);
    expect(await changes()).toEqual(changed);
    await call("star", { key: "cline:t1", starred: true });
    rmSync(join(path, ".."), { recursive: true });
    await catalog.rescan();
    expect(await changes()).toEqual(changed);
  },
);

test("the project, each request's model and a command's folder are in the model's view", async () => {
  const { header, loops } = await open(
    ask("command", "rm a.md"),
    model(use("execute_command", { command: "rm a.md", cwd: "web" })),
    asked,
    tool(result(texts("Command executed. Exit code: 0", details("model-b")))),
    asked,
    model(...texts("Done")),
  );
  expect(header.project).toBe("/code/figs");
  expect(loops[0].turns.map((turn) => turn.model)).toEqual(["model-a", "model-b", "model-b"]);
  expect(loops[0].items[1].shellWrites).toEqual(["/code/figs/web/a.md"]);
});

test.each([
  [use("new_task"), result("Subtask t2 completed.\n\nResult:\nNine")],
  texts("<new_task>", "Subtask t2 completed.\n\nResult:\nNine"),
])("a sub-task is linked by its result: %#", async (call, answer) => {
  const calls = await callsIn(ask("tool", { tool: "newTask" }), model(call), tool(answer), asked);
  expect(calls).toMatchObject([{ tool: { state: "ok", childId: "t2" } }]);
});

test("a running sub-task is linked although an earlier one was refused", async () => {
  const start = [ask("tool", { tool: "newTask" }), model(use("new_task"))];
  const path = write([...start, asked, tool(result("The user denied this operation.")), ...start]);
  writeJson(join(path, "../history_item.json"), { childIds: ["t2"] });
  const { loops } = await openLogAt(path);
  expect(loops[0].items.slice(1).map((call) => call.tool.childId)).toEqual([undefined, "t2"]);
});

test("a task of Kilo outside the editor is found, with its changes in true line numbers", async () => {
  const home = scratchDir();
  const patch = "*** Update File: a.md\n*** Move to: b.md\n@@\n-figs\n+dates";
  const added = "@@ -0,0 +1,1 @@\n+figs\n";
  write(
    [
      [edit(), model(use("apply_patch", { patch })), asked, tool(result(SAVED))],
      ask("tool", { tool: "newFileCreated", path: "c.md", content: added, diffStats: {} }),
      edit("kept.md"),
      ask("tool", { tool: "deleteFile", path: "d.md" }),
      ask("tool", { tool: "deleteFile", path: "folder", stats: {} }),
      ask("tool", { tool: "appliedDiff", path: "e.md", diff: "File will be deleted: e.md" }),
      ask("tool", { tool: "appliedDiff", batchDiffs: [{ path: "unfit.md", content: "" }] }),
      ask("tool", {
        tool: "editedExistingFile",
        path: "f.md",
        content: "part",
        fastApplyResult: { cost: 2 },
      }),
      asked,
    ].flat(),
    join(home, ".kilocode/cli/global"),
  );
  const { ask: call, catalog } = await openService(null, { home });
  expect(catalog.sessions()).toMatchObject([{ summary: { relative: "Kilo Code", costUsd: 2.75 } }]);
  const key = "cline:t1";
  const { files } = await call("sessionChanges", { key });
  const edits = files.map(({ changes: [{ call: made, file }] }) => ({ key, loop: 0, item: made.item, file }));
  const diffs = await call("diffs", { edits });
  expect(diffs.map(({ text }) => text)).toEqual([
    "--- a/a.md\n+++ b/b.md\n",
    `--- a/a.md\n+++ b/b.md\n${DIFF}`,
    `--- /dev/null\n+++ b/c.md\n${added}`,
    `--- a/kept.md\n+++ b/kept.md\n${DIFF}`,
    "--- a/d.md\n+++ /dev/null\n",
    "--- a/e.md\n+++ /dev/null\n",
    "--- a/f.md\n+++ b/f.md\n@@ -0,0 +1,1 @@\n+part\n",
  ]);
});

test.each([
  [ask("invalid_model", { error: { status: 429, message: "Gone" } }), "rate-limit", "notice: Gone"],
  [ask("unauthorized_prompt", { modelId: "a" }), "provider-error", "notice: Kilo Code asked you to sign in."],
  [ask("completion_result", { suggest: [{ answer: "Review" }] }), "completed", "reply: Figs"],
])("what Kilo asks can end a loop: %#", async (last, ending, text) => {
  const { endings, shown } = await open(say("text", "Figs"), last);
  expect([endings[0], shown[0].at(-1)]).toEqual([ending, text]);
});

test("Kilo's own tools are calls", async () => {
  const calls = await callsIn(ask("condense", "So far"), ask("report_bug", { title: "Slow" }));
  expect(calls.map(({ input }) => input)).toEqual([{ summary: "So far" }, { title: "Slow" }]);
});

test("a damaged view of the model's is named as the cause of unknown results, and a missing one is no fault", async () => {
  const path = write([edit(), model(editing), asked, tool(result(SAVED))]);
  const faults = async () => (await (await openService([path])).ask("session", { key: "cline:t1" })).faults;
  const view = join(path, "../api_conversation_history.json");
  for (const text of ["", '[{"role":"user"']) {
    writeFileSync(view, text);
    expect(await faults()).toEqual([expect.stringContaining("api_conversation_history.json is not a valid")]);
  }
  rmSync(view);
  expect(await faults()).toEqual([]);
});
