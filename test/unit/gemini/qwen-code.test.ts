import { writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { expect, test } from "vitest";
import { hostOf } from "../../../electron/files/host.ts";
import { qwenCode } from "../../../electron/sources/qwen-code/index.ts";
import {
  answer,
  assistant,
  busyLog,
  call,
  event,
  failure,
  log,
  result,
  shell,
  system,
  user,
} from "../../support/logs/qwen-code.ts";
import { openLines, timeAt } from "../../support/logs/write-log.ts";

const untold = { usageMetadata: undefined };
const refusal = {
  function_name: "run_shell_command",
  status: "error",
  error: 'Tool "x" was canceled by the user.',
};
const notification = user("A job ended", { subtype: "notification" });

test.for([
  ["an error", [failure("Busy", { status_code: 429 })], "rate-limit"],
  ["an error that a reply follows", [failure("500"), answer("Fine")], "completed"],
  ["an aborted request", [failure("Request was aborted.")], "cancelled"],
  ["a summary's error", [answer("Done"), failure("500", { prompt_id: "compress-1" })], "completed"],
  ["a sub-agent's error", [call("a"), failure("500", { prompt_id: "s#Explore-1#0" })], "open"],
  [
    "a batch with a cancelled call",
    [call("a"), call("b"), result("a", {}, "cancelled"), result("b")],
    "cancelled",
  ],
  [
    "a cancelled call with no status",
    [call("a"), result("a", { error: "[Operation Cancelled]" }, null)],
    "cancelled",
  ],
  ["a refusal that left no result", [call("a"), event("tool_call", refusal)], "cancelled"],
  [
    "a reply without the usual tokens",
    [answer("Ha", untold), user("More"), answer("Done")],
    "cancelled completed",
  ],
  [
    "a model that reports no tokens",
    [answer("Done"), user("More"), answer("Done", { ...untold, model: "local" })],
    "completed completed",
  ],
  ["nothing before the next prompt", [user("More")], "unknown open"],
  ["a logged result", [answer("Ha"), system("turn_result", { state: "cancelled" })], "cancelled"],
  [
    "a logged error",
    [system("turn_result", { state: "error", error: { message: "prompt is too long" } })],
    "context-overflow",
  ],
  ["a notification", [answer("Done"), notification], "completed"],
  ["a notification that is answered", [answer("Done"), notification, answer("Good")], "completed completed"],
])("a loop's ending with %s", async ([, records, expected]) => {
  expect((await openLines(log(user("Go"), records))).endings.join(" ")).toBe(expected);
});

test("loops off the last line's path are abandoned, and the context starts at the compaction", async () => {
  const session = await openLines(busyLog);
  expect(session).toMatchObject({
    header: { id: "qwen-session", title: "Parser", project: "/code/app", branch: "main" },
    endings: ["completed", "provider-error", "cancelled", "open"],
    loops: [{}, { abandoned: true, prompt: "time is up", cause: { item: 1 } }, { from: { loop: 0 } }, {}],
    unknownTypes: { "system:telepathy": 1 },
  });
  const [{ items, turns }] = session.loops;
  expect(items.slice(0, 4)).toMatchObject([
    { images: [{ mediaType: "image/png" }] },
    { commits: [{ sha: "1a2b3c4" }], output: { text: "[main 1a2b3c4] Tidy" } },
    { steering: true },
    { tool: { writes: ["/code/app/a.ts"] } },
  ]);
  expect(turns[0]).toMatchObject({ id: "qwen-session-2", tokens: { input: 60, cacheRead: 40, output: 7 } });
  expect((await qwenCode.context(session.target)).messages).toMatchObject([
    { parts: [{ text: "So far: tidying." }] },
    { parts: [{ text: "go on" }] },
    { role: "model" },
  ]);
});

test("pieces of a record are one turn, a line written twice counts once, and an exit code fails a call", async () => {
  const lines = log(
    user("Go"),
    shell("a", "false", "", 1),
    answer("One", { uuid: "r" }),
    answer("Two", { uuid: "r" }),
  );
  const { target } = await openLines(lines);
  const { loops, shown } = await openLines([...lines, lines.at(-1)]);
  expect([loops[0].turns.length, ...shown[0].slice(2)]).toEqual([2, "reply: One", "reply: Two"]);
  expect(loops[0].items[1].tool).toMatchObject({ state: "error", exitCode: 1 });
  expect((await qwenCode.context(target)).messages.at(-1).parts).toEqual([{ text: "One" }, { text: "Two" }]);
});

test("a sub-agent is named by its file, and its reply in two lines is one turn", async () => {
  const own = { isSidechain: true, agentId: "scout-call_1", agentName: "scout" };
  const lines = log(user("Go"), assistant([]), call("a", "glob", {}, untold)).map((line) => ({
    ...line,
    ...own,
  }));
  expect(await openLines(lines, "agent-scout-call_1.jsonl")).toMatchObject({
    header: { id: "agent-scout-call_1", agent: "scout", parent: { id: "qwen-session", callId: "call_1" } },
    loops: [{ turns: [{ tokens: { output: 7 } }] }],
  });
});

test.runIf(process.platform === "linux")(
  "a runtime file proves life only for its own process, and a rename waits for that",
  async () => {
    const artifact = system("session_artifact_event");
    const { path, target } = await openLines(
      log(user("Go"), call("a", "glob", {}, { uuid: "leaf", timestamp: new Date().toISOString() }), artifact),
    );
    const stateWith = async (fields) => {
      const runtime = {
        pid: process.pid,
        hostname: hostname(),
        started_at: Date.now() / 1000 - process.uptime(),
        ...fields,
      };
      writeFileSync(path.replace(".jsonl", ".runtime.json"), JSON.stringify(runtime));
      return [qwenCode.liveness(target).state, (await qwenCode.editing.planRename(target, "New")).kind];
    };
    expect(await stateWith({})).toEqual(["working", "wait"]);
    expect(await stateWith({ started_at: Date.now() / 1000 + 1 })).toEqual(["idle", "wait"]);
    expect(await stateWith({ hostname: "elsewhere" })).toEqual(["unknown", "append"]);
    expect(await stateWith({ started_at: 1 })).toEqual(["closed", "append"]);
    expect(JSON.parse((await qwenCode.editing.planRename(target, "New")).text).parentUuid).toBe("leaf");
  },
);

test("its folders are found on each system", () => {
  const folders = (platform, env, home) => qwenCode.folders(hostOf(platform, env, home));
  expect(folders("darwin", { QWEN_RUNTIME_DIR: "here" }, "/Users/a")).toEqual([
    "/Users/a/.qwen/projects",
    "/Users/a/.qwen/tmp",
  ]);
  expect(folders("linux", { QWEN_HOME: "~/q", QWEN_RUNTIME_DIR: "/run/q" }, "/home/a")).toEqual([
    "/run/q/projects",
    "/run/q/tmp",
    "/home/a/q/projects",
    "/home/a/q/tmp",
  ]);
  expect(folders("win32", {}, "C:\\Users\\a")[0]).toBe("C:\\Users\\a\\.qwen\\projects");
});

test.each([
  ["sends its template at once", {}, 3.1, "/plan figs"],
  ["is followed later by a prompt", {}, 9, "Make a plan"],
  ["says that it asks no model", { sentToModel: false }, 3.1, "Make a plan"],
])("a slash command that %s", async (_, facts, seconds, prompt) => {
  const { loops, shown } = await openLines(
    log(
      user("Hi"),
      answer("Hello"),
      system("slash_command", { phase: "invocation", rawCommand: "/plan figs", ...facts }),
      system("slash_command", { phase: "result", rawCommand: "/plan figs", outputHistoryItems: [] }),
      user("Make a plan", { timestamp: timeAt(seconds) }),
      answer("Planned"),
    ),
  );
  expect([loops[1].prompt, shown[1]]).toEqual([prompt, [`prompt: ${prompt}`, "reply: Planned"]]);
  expect(loops[1].items[0].label).toBeUndefined();
  expect(shown.flat().filter((item) => item.includes("/plan"))).toHaveLength(1);
});

test.for([
  ["c:\\my app\\cart.ts\n\nAdd a total", "Add a total"],
  ["/code/app/cart.ts#3-9\nUntitled-1\n\nAdd a total", "Add a total"],
  ["/code/app/cart.ts\n\n", "/code/app/cart.ts"],
  ["/code/app/cart.ts is slow\n\nWhy?", "/code/app/cart.ts is slow Why?"],
  ["/review\n\nthe cart", "/review the cart"],
])("the prompt %j is headed %j, and shown whole", async ([text, heading]) => {
  const { loops } = await openLines(log(user(text), answer("Done")));
  expect([loops[0].prompt, loops[0].items[0].text]).toEqual([heading, text]);
});
