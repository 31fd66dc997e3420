import { expect, test } from "vitest";
import { call, event, item, log, meta, output, prompt, start } from "../../support/logs/codex.ts";
import { openLines } from "../../support/logs/write-log.ts";
import { openService } from "../../support/service.ts";

const script = (id, input = "text(await tools.exec_command({cmd: 'make'}))") =>
  item("custom_tool_call", { call_id: id, name: "exec", input });
const answer = (id, heading, ...printed) =>
  item("custom_tool_call_output", {
    call_id: id,
    output: [
      `Script ${heading}\nWall time 0.1 seconds\nOutput:\n`,
      ...printed.map((one) => JSON.stringify(one)),
    ].map((text) => ({ type: "input_text", text })),
  });
const step = (type, fields) =>
  event("item_completed", { item: { type, id: "exec-1", status: "completed", ...fields } });
const exited = (exit_code) => ({ exit_code, output: "" });
const running = { session_id: 42, output: "" };
const look = (result) => [
  script("b", "text(await tools.write_stdin({session_id: 42}))"),
  answer("b", "completed", result),
];
const open = (...lines) => openLines(log(meta(), start("t"), prompt("go"), script("a"), ...lines));

test.for([
  ["prints nothing", [answer("a", "completed")], ["ok"]],
  ["prints a command's success", [answer("a", "completed", exited(0))], ["ok 0"]],
  [
    "prints a failure among successes",
    [answer("a", "completed", exited(0), exited(2), exited(0))],
    ["error 2"],
  ],
  ["prints other JSON", [answer("a", "completed", { exit_code: 1 }, { session_id: 1 })], ["ok"]],
  [
    "keeps a failure to itself",
    [step("CommandExecution", { exit_code: 1 }), answer("a", "completed")],
    ["error 1"],
  ],
  ["throws", [answer("a", "failed")], ["error"]],
  ["leaves a command running", [answer("a", "completed", running), ...look(running)], ["background", "ok"]],
  [
    "leaves one that a look finds failed",
    [answer("a", "completed", running), ...look(exited(3))],
    ["error 3", "error 3"],
  ],
  [
    "leaves one that ends during another script",
    [
      answer("a", "completed", running),
      script("b"),
      step("CommandExecution", { process_id: "42", exit_code: 1 }),
      answer("b", "completed"),
    ],
    ["error 1", "ok"],
  ],
  [
    "leaves one that a plain call finds failed",
    [
      answer("a", "completed", running),
      call("b", "write_stdin", { session_id: 42 }),
      output("b", "Process exited with code 3\nOutput:\n"),
    ],
    ["error 3", "error 3"],
  ],
  [
    "leaves one that is looked at together with another, which failed",
    [
      answer("a", "completed", running),
      script("b"),
      answer("b", "completed", { ...running, session_id: 43 }),
      script(
        "c",
        "print(await all([tools.write_stdin({session_id: 42}), tools.write_stdin({session_id: 43})]))",
      ),
      answer("c", "completed", running, exited(3)),
    ],
    ["background", "error 3", "error 3"],
  ],
  ["yields", [answer("a", "running with cell ID 7")], ["background"]],
  [
    "yields and is waited for",
    [
      answer("a", "running with cell ID 7"),
      call("b", "wait", { cell_id: "7" }),
      answer("b", "completed", exited(0)),
    ],
    ["ok 0", "returned"],
  ],
] as const)("a script that %s", async ([, lines, states]) => {
  const { loops } = await open(...lines);
  const tools = loops[0].items.flatMap(({ tool }) => tool ?? []);
  expect(tools.map(({ state, exitCode }) => `${state} ${exitCode ?? ""}`.trim())).toEqual(states);
});

test("the files that a script changed count, though it went on to fail", async () => {
  const { loops } = await open(
    step("FileChange", { changes: { "/a.ts": { type: "update", move_path: "/b.ts" } } }),
    step("FileChange", { status: "declined", changes: { "/c.ts": { type: "add" } } }),
    answer("a", "failed"),
  );
  expect(loops[0].items[1]).toMatchObject({ tool: { state: "error" }, changed: ["/a.ts", "/b.ts"] });
});

test("the list of tools is bookkeeping", async () => {
  const { shown } = await open(
    item("additional_tools", { role: "developer", tools: [{ description: "Runs it." }] }),
  );
  expect(shown).toEqual((await open()).shown);
});

test.for([
  ['const r = await tools.exec_command({cmd:"go test \\"./x\\"",workdir:"/a"}); text(r)', 'go test "./x"'],
  [
    'await Promise.all([tools.exec_command({"workdir": "/a", "cmd": `ls`}), tools.web__run({q: "x"})])',
    "ls · web__run",
  ],
  ["await tools.exec_command({cmd: 'git show ' + sha})", "git show …"],
  [
    'const p = "*** Begin Patch\\n*** Update File: a.go\\n*** End Patch"; await tools.apply_patch(p)',
    "apply_patch a.go",
  ],
  ["for (const cmd of all) await tools.exec_command({cmd}); text({cmd: 'ls'})", undefined],
  ["text(1 + 1)", undefined],
])("the script %s is headlined by what it asks for, or else by itself", async ([input, headline = input]) => {
  const { path } = await open(script("b", input));
  const { ask, keyAt } = await openService([path]);
  const shown = await ask("wholeItem", { key: keyAt(path), address: { loop: 0, item: 2 } });
  expect(shown.headline).toBe(headline);
});
