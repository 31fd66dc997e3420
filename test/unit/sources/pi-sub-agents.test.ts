import { join } from "node:path";
import { expect, test } from "vitest";
import { answer, assistant, header, log, message, user } from "../../support/logs/pi.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

test("the runs of pi-subagents belong to their parent, and to the call that waited for them", async () => {
  const folder = scratchDir();
  const write = (name: string, head: object, ...entries) =>
    writeLog(join(folder, `${name}.jsonl`), { ...header, ...head }, ...log(...entries).slice(1));
  const results = [{ sessionFile: "C:\\elsewhere\\main\\ab12\\run-0\\session.jsonl" }];
  write(
    "main",
    { id: "main" },
    user("Go"),
    assistant("toolUse", [{ type: "toolCall", id: "a", name: "subagent", arguments: {} }]),
    message("toolResult", { toolCallId: "a", toolName: "subagent", content: [], details: { results } }),
    answer("Done."),
  );
  const parentSession = "/elsewhere/main.jsonl";
  const task = "Task: You are a delegated subagent running from a fork of the parent session. Look.";
  write("main/ab12/run-0/session", { id: "run" }, user("Task: Look"));
  write("main/ab12/run-0/session/cd34/run-0/session", { id: "nested" }, user("Task: Look"));
  write("main/ef56/async-7/parallel-1/background", { id: "background" }, user("Task: Look"));
  write("main/forks/forked", { id: "forked", parentSession }, user("Task: Look"));
  write("beside", { id: "beside", parentSession }, user("Go"), answer("Done."), user(task));
  write("fork", { id: "fork", parentSession }, user("Go"));
  write("other/ab12/run-0/session", { id: "stray" }, user("Go"));
  write("subagent-artifacts/ab12_scout", { id: "events" }, { type: "agent_start" });

  const { catalog } = await openService([folder]);
  const ids = ["run", "nested", "background", "forked", "beside", "fork", "stray"];
  expect(ids.map((id) => catalog.get(`pi:${id}`).summary.parentKey)).toEqual([
    ...["pi:main", "pi:run", "pi:main", "pi:main", "pi:main"],
    ...[undefined, undefined],
  ]);
  expect(catalog.get("pi:events")).toBeUndefined();
  const main = await catalog.open("pi:main");
  expect(main.childKeysOf(main.outline.loops[0].items[1])).toEqual(["pi:run"]);
});

test("a forked run lists its own loops, and not its copy of the loop that started it", async () => {
  const folder = scratchDir();
  const task =
    "Task: [Read from: notes.md]\n\nYou are a delegated subagent running from a fork of the parent session.";
  const started = [
    user("Go"),
    assistant("toolUse", [{ type: "toolCall", id: "a", name: "subagent", arguments: {} }]),
  ];
  const own = [user(task), answer("Looked."), user(task), answer("Looked again.")];
  const entries = log(...started, ...own).slice(1);
  const head = {
    ...header,
    id: "run",
    parentSession: "/elsewhere/main.jsonl",
    timestamp: entries[1].timestamp,
  };
  writeLog(join(folder, "main.jsonl"), { ...header, id: "main" }, ...entries.slice(0, 2));
  const path = writeLog(join(folder, "run.jsonl"), head, ...entries.slice(0, 2));

  const { catalog, ask } = await openService([folder]);
  await ask("tag", { changes: [{ key: "pi:run", add: ["early"], remove: [] }] });
  writeLog(path, head, ...entries);
  const { loops } = (await catalog.open("pi:run")).outline;
  expect(loops.map(({ ending }) => ending?.kind)).toEqual(["completed", "completed"]);
  expect(catalog.get("pi:run").summary).toMatchObject({ parentKey: "pi:main", tags: ["early"] });
});
