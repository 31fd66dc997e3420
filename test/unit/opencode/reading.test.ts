import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { wholeItem } from "../../../electron/catalog/session/items.ts";
import { hostOf } from "../../../electron/files/host.ts";
import { opencode } from "../../../electron/sources/opencode/index.ts";
import { opencodeDatabase, START, text } from "../../support/logs/opencode.ts";
import { scratchDir } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

async function read(version, write, name = "opencode.db") {
  const dir = scratchDir();
  {
    using database = opencodeDatabase(join(dir, name), version);
    write(database.session("ses_a"), database);
  }
  const session = await (await openService([dir])).catalog.open("opencode:ses_a");
  const loops = session.outline.loops.map((loop, index) => ({
    ...session.loop(index),
    items: loop.items.map((item) => wholeItem(session, session.openBodies(), item)),
  }));
  return { session, loops, endings: loops.map(({ cause }) => cause?.kind ?? "completed") };
}

const CALLS = { finish: "tool-calls" };
const REFUSAL = "The user rejected permission to use this specific tool call.";

describe.for([1, 2])("version %i", (version) => {
  const call = (name, input, state = {}) => ({
    type: "tool",
    ...(version === 1 ? { tool: name, callID: name } : { name, id: name }),
    state: { status: "completed", input, ...state },
  });
  const failed = (message) => ({ status: "error", error: version === 1 ? message : { message } });
  const error = (name, type, message, status) =>
    version === 1 ? { name, data: { message, statusCode: status } } : { type, message, status };

  test("every ending has its cause", async () => {
    const replies = [
      ["completed", { finish: "stop" }],
      ["cancelled", { error: error("MessageAbortedError", "aborted", "Aborted") }],
      ["rate-limit", { error: error("APIError", "provider.error", "Slow down", 429) }],
      ["provider-error", { error: error("APIError", "provider.auth", "Bad key", 401) }],
      [
        "context-overflow",
        { error: error("ContextOverflowError", "provider.invalid-request", "Prompt too long") },
      ],
      ["input-rejected", { finish: "content-filter" }],
      ["limit", { finish: "length" }],
      ["cancelled", CALLS, [call("bash", { command: "rm x" }, failed(REFUSAL))]],
      ["cut-off", {}],
      ["unknown"],
      ["cut-off", CALLS],
    ];
    const { endings } = await read(version, (session) => {
      for (const [, fields, content = []] of replies) {
        session.prompt("Go");
        if (fields) session.reply(content, fields);
      }
    });
    expect(endings).toEqual(replies.map(([ending]) => ending));
  });

  const byProvider = version === 1 ? { metadata: { providerExecuted: true } } : { executed: true };
  const brokenOff = { ...failed("Tool execution aborted"), metadata: { interrupted: true } };
  const time = { created: START + 60_000 };

  test.for([
    ["an error", { finish: "error" }, [], "provider-error"],
    ["another reason", { finish: "other" }, [], "unknown"],
    ["no reason", { finish: "unknown", time: { ...time, completed: time.created } }, [], "unknown"],
    ["no reason, while OpenCode may go on", { finish: "unknown", time }, [], "cut-off"],
    ["a stop and a call", { finish: "stop" }, [call("glob", {})], "cut-off"],
    ["a stop and a refused call", { finish: "stop" }, [call("bash", {}, failed(REFUSAL))], "cancelled"],
    [
      "a stop and the provider's call",
      { finish: "stop" },
      [{ ...call("web", {}), ...byProvider }],
      "completed",
    ],
    ["its length, in mid-call", { finish: "length" }, [call("write", {}, brokenOff)], "limit"],
    ["its length, too often", { error: { type: "output-limit", message: "Truncated" } }, [], "limit"],
    ["a structured answer", { ...CALLS, structured: {} }, [call("StructuredOutput", {})], "completed"],
  ])("a last reply that ends with %s", async ([, fields, content, ending]) => {
    const { endings } = await read(version, (session) => {
      session.prompt("Go");
      session.reply(content, fields);
    });
    expect(endings).toEqual([ending]);
  });

  test("calls have their views, states and sub-agents, and usage adds up", async () => {
    const { session, loops } = await read(version, (main, database) => {
      main.prompt("Fix it");
      const calls = [
        call("edit", { filePath: "/a", oldString: "x", newString: "y" }),
        call("apply_patch", { patchText: "*** Add File: /b\n+z" }),
        call("bash", { command: "false" }, { metadata: { exit: 1 } }),
        call("write", { filePath: "/c" }, failed("The user has specified a rule which prevents it")),
        call("invalid", { tool: "bash", error: "JSON parsing failed" }),
        call("todowrite", { todos: [{ content: "Test", status: "in_progress" }] }),
        call("task", {}, { metadata: { sessionId: "ses_b" } }),
      ];
      main.reply(calls, CALLS);
      main.reply([text("Done")]);
      database.session("ses_b", { parent: "ses_a" });
    });
    expect(loops[0].items.slice(1, -1)).toMatchObject([
      { view: { kind: "edit", edits: [{ before: "x", after: "y" }] }, tool: { state: "ok" } },
      { view: { kind: "patch" } },
      { tool: { state: "error", exitCode: 1 } },
      { tool: { state: "refused", byRule: true } },
      { tool: { state: "error" } },
      { view: { todos: [{ text: "Test", state: "active" }] } },
      { childKey: "opencode:ses_b" },
    ]);
    expect(session.detail()).toMatchObject({
      changedFiles: ["/a", "/b"],
      summary: { costUsd: 0.5 },
      usage: [{ model: "m", tokens: { input: 200, output: 40, cacheRead: 80, cacheWrite: 4 } }],
    });
  });

  test("the context is the summary, what it keeps and what follows, without what was undone", async () => {
    const { session, loops } = await read(version, (main, { sqlite }) => {
      const [, kept] = ["one", "two"].map((word) => [main.prompt(word), main.reply([])][0]);
      if (version === 1) {
        main.prompt({ type: "compaction", auto: false, tail_start_id: kept });
        main.reply([text("gist")], { finish: "stop", summary: true });
      } else {
        main.row("compaction", {
          status: "completed",
          reason: "manual",
          summary: "gist",
          metadata: { keepID: kept },
        });
      }
      const [, messageID] = ["three", "four"].map((word) => [main.prompt(word), main.reply([])][0]);
      sqlite.exec(
        `UPDATE session${version === 1 ? "" : "_v2"} SET revert = '${JSON.stringify({ messageID })}'`,
      );
    });
    const { messages } = await session.source.context(session.place);
    expect(JSON.stringify(messages).match(/\b(gist|one|two|three|four)\b/g)).toEqual([
      "gist",
      "two",
      "three",
    ]);
    expect(loops.map(({ abandoned }) => abandoned)).toEqual([undefined, undefined, undefined, true]);
    expect(session.outline.contextStart).toEqual({ loop: 1, item: 0 });
  });

  test("a broken row is reported where it is, and costs nothing else", async () => {
    const { session, loops } = await read(version, (main, { sqlite }) => {
      main.prompt("Go");
      const id = main.reply([], CALLS);
      main.reply([text("Done")]);
      sqlite.exec(`UPDATE ${version === 1 ? "" : "session_"}message SET data = '{"ro' WHERE id = '${id}'`);
    });
    expect(loops[0].items.map(({ kind }) => kind)).toEqual(["prompt", "unreadable", "reply"]);
    expect(session.detail().faults).toEqual([expect.stringMatching(/msg_\d+ is unreadable/)]);
  });
});

test("a prompt sent during a call steers, and one that follows an overflow is the same prompt", async () => {
  const { loops } = await read(1, (main) => {
    main.prompt("Go");
    main.reply([], { ...CALLS, time: { created: START + 4000, completed: START + 5500 } });
    main.prompt("Faster");
    main.reply([], {});
    main.prompt({ type: "compaction", auto: true, overflow: true });
    main.reply([text("gist")], { finish: "stop", summary: true });
    main.prompt("Faster");
    main.reply([text("Done")]);
  });
  expect(loops).toMatchObject([
    {
      status: "completed",
      items: [{ text: "Go" }, { steering: true }, { kind: "compaction" }, { text: "Done" }],
    },
  ]);
});

test("a failed reply that Kilo deleted still ends its loop", async () => {
  const write = (main, { sqlite }) => {
    const parentID = main.prompt("Go");
    main.reply([], CALLS);
    const time = { created: START + 4500 };
    const info = { id: "msg_gone", role: "assistant", parentID, time, error: { name: "APIError" } };
    sqlite.exec(`CREATE TABLE event (aggregate_id, seq, type, data);
      INSERT INTO event VALUES ('ses_a', 1, 'message.updated.1', '${JSON.stringify({ info })}')`);
    main.prompt("Again");
    main.reply([]);
  };
  const { session, endings } = await read(1, write, "kilo.db");
  expect(endings).toEqual(["provider-error", "completed"]);
  expect(session.source.resume(session.place)).toEqual(["kilo", "-s", "ses_a"]);
  expect(session.source.launching.program).toBe("kilo");
});

test.for([
  ["linux", "/home/a", {}, ["/home/a/.local/share/opencode", "/home/a/.local/share/kilo"]],
  [
    "darwin",
    "/Users/a",
    { XDG_DATA_HOME: "/d", OPENCODE_DB: "x.db" },
    ["/d/opencode", "/d/opencode/x.db", "/d/kilo"],
  ],
  [
    "win32",
    "C:\\a",
    { KILO_DB: "D:\\k.db" },
    ["C:\\a\\.local\\share\\opencode", "C:\\a\\.local\\share\\kilo", "D:\\k.db"],
  ],
])("its folders on %s", ([platform, home, env, folders]) => {
  expect(opencode.folders(hostOf(platform, env, home))).toEqual(folders);
});

test("a prompt that is only an image has a heading", async () => {
  const image = { type: "file", mime: "image/png", url: "data:image/png;base64,AAAA" };
  const { loops } = await read(1, (session) => session.prompt(image));
  expect(loops[0].prompt).toBe("[Image]");
});
