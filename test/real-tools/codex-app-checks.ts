// Codex's desktop app does through `app-server` what its terminal cannot.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { test, type TestContext } from "node:test";
import { jsonLines } from "../support/scratch.ts";
import { installed } from "./installed.ts";
import { startMockModel } from "./mock-model.ts";
import { codex } from "./tools.ts";

async function openThread(context: TestContext, settings = {}) {
  const model = await startMockModel();
  const tool = codex(model.url);
  const server = tool.start([installed(".bin/codex"), "app-server"]);
  context.after(() => {
    server.stdin.end();
    model.stop();
  });
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();

  async function send(method: string, params: object, isAwaited = (message) => message.id === method) {
    server.stdin.write(jsonLines({ id: method, method, params }));
    for (;;) {
      const message = JSON.parse((await lines.next()).value);
      assert.equal(message.error, undefined);
      if (isAwaited(message)) return message.result;
    }
  }

  const clientInfo = { name: "check", version: "1" };
  await send("initialize", { clientInfo, capabilities: { experimentalApi: true } });
  const { thread } = await send("thread/start", { model: "gpt-5.5", ...settings });
  const isDone = ({ method, params }) => method === "turn/completed" && params.threadId === thread.id;
  return {
    ...tool,
    script: model.script,
    key: `codex:${thread.id}`,
    turn: (fields: object) => send("turn/start", { threadId: thread.id, input: [], ...fields }, isDone),
  };
}

void test("codex-app: another thread and a schedule start turns", async (context) => {
  const { turn, loopscope, key } = await openThread(context);
  const outputs = {
    create_thread:
      "<codex_delegation>\n  <source_thread_id>a</source_thread_id>\n  <input>Fix &lt;main&gt;</input>\n</codex_delegation>",
    automation_update: "<heartbeat>\n  <instructions>\nWatch CI\n  </instructions>\n</heartbeat>",
  };
  for (const [name, output] of Object.entries(outputs))
    await turn({ toolOutput: { name, namespace: "codex_app", output } });

  const { preamble, loops, unknownTypes } = await loopscope("show", key);
  assert.deepEqual(
    loops.map(({ prompt, items }) => [prompt, ...items.map(({ kind, label }) => label ?? kind)]),
    [
      ["Fix <main>", "Another thread", "reply"],
      ["Watch CI", "Scheduled task", "reply"],
    ],
  );
  assert.deepEqual([preamble, unknownTypes, (await loopscope("verify")).mismatches], [[], {}, []]);
});

void test("codex-app: the reviewer of approvals is headed by what it was asked to allow", async (context) => {
  const settings = { approvalPolicy: "on-request", approvalsReviewer: "auto_review", sandbox: "read-only" };
  const { turn, script, loopscope, key } = await openThread(context, settings);
  const input = {
    cmd: "touch notes.txt",
    sandbox_permissions: "require_escalated",
    justification: "It writes.",
  };
  script.push({ name: "exec_command", input });
  await turn({ input: [{ type: "text", text: "Make the notes." }] });

  const reviewer = (await loopscope("list")).find(({ parentKey }) => parentKey === key);
  const { loops } = await loopscope("show", reviewer.key);
  // Codex asks again, since the mock's answer is no verdict.
  assert.deepEqual(new Set(loops.map(({ prompt }) => prompt)), new Set(["touch notes.txt It writes."]));
  assert.deepEqual((await loopscope("verify")).mismatches, []);
});
