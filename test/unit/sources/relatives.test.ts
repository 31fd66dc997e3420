import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { discover } from "../../../electron/catalog/discovery/discover.ts";
import { treeLines } from "../../../electron/cli/print-tree.ts";
import { contentsOf } from "../../support/editing.ts";
import * as claude from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import * as pi from "../../support/logs/pi.ts";
import {
  claudeLog,
  ohMyPiLog,
  openClawLog,
  piLines,
  titleLine,
  writeCodeRecord,
  writeCowork,
} from "../../support/logs/relatives.ts";
import { vscodeChatLog } from "../../support/logs/vscode-chat.ts";
import { openLines, openLogAt, PIXEL, timeAt } from "../../support/logs/write-log.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";

function writeBytes(path: string, bytes: Buffer) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}

const byKey = ({ catalog }) =>
  Object.fromEntries(catalog.summaries().map((summary) => [summary.key, summary]));

test("each relative has its own name and takes no edit, also in a folder that is only opened", async () => {
  const home = scratchDir();
  const at = (path: string, lines: object[]) => writeLog(join(home, path), ...lines);
  const xcode = "Library/Developer/Xcode/CodingAssistant";
  writeCowork(home, "cowork", claudeLog("One"));
  writeCodeRecord(home, "code");
  at(".claude/projects/p/code.jsonl", claudeLog("Two"));
  at(`${xcode}/ClaudeAgentConfig/projects/p/xcode.jsonl`, claudeLog("Three"));
  at(
    `${xcode}/codex/sessions/${codex.rolloutName()}`,
    codex.log(codex.meta(), codex.turn("t", "Four", "Yes")),
  );
  at(".openclaw/agents/main/sessions/claw.jsonl", piLines("claw", pi.user("Five"), pi.answer("Yes")));
  at("loose/claw.jsonl", openClawLog.with(0, { ...pi.header, id: "loose" }));
  at(".pi/agent/sessions/p/omp.jsonl", ohMyPiLog);
  at(".omp/agent/sessions/p/old.jsonl", piLines("old", pi.user("Six"), pi.answer("Yes")));
  vscodeChatLog("chat").ask("Seven").end().write(join(home, ".vscode-server-insiders/data/User"));
  const service = await openService([home], { home });
  const sessions = byKey(service);
  expect(
    Object.values(sessions)
      .map(({ key, relative, statusNote }) => [key, relative, statusNote])
      .sort(([a], [b]) => a.localeCompare(b)),
  ).toEqual([
    ["claude-code:code", "Claude Desktop", "inferred"],
    ["claude-code:cowork", "Claude Cowork", "inferred"],
    ["claude-code:xcode", "Xcode", "inferred"],
    [`codex:${codex.THREAD}`, "Xcode", "inferred"],
    ["pi:claw", "OpenClaw", undefined],
    ["pi:loose", "OpenClaw", undefined],
    ["pi:old", "oh-my-pi", undefined],
    ["pi:omp", "oh-my-pi", undefined],
    ["vscode-chat:chat", "VS Code Insiders", undefined],
  ]);
  const { sources } = await service.ask("doctor", {});
  expect(sources.find(({ name }) => name === "pi").relatives).toEqual({ OpenClaw: 2, "oh-my-pi": 2 });
  const printed = treeLines(Object.values(sessions));
  expect(printed).toContain("OpenClaw · main");
  for (const { key, path, relative } of Object.values(sessions)) {
    expect(printed.find((line) => line.includes(key))).toContain(`(${relative})`);
    const before = readFileSync(path, "utf8");
    await service.ask("rename", { key, title: "Mine" });
    const { source, place } = await service.catalog.open(key);
    expect(service.catalog.get(key).summary).toMatchObject({ title: "Mine", relative });
    expect(await source.editing.compactRefusal(place)).toContain(relative);
    expect([source.resume, source.forking, source.editing.planCompact]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect(readFileSync(path, "utf8")).toBe(before);
  }
});

test("Claude Desktop's records give titles and projects, and are followed", async () => {
  const home = join(scratchDir(), "local_admin");
  const lines = [
    ...claudeLog("<uploaded_files>\n<file>a.pdf</file>\n</uploaded_files>\n\nSum it up"),
    { type: "custom-title", customTitle: "In the log" },
  ];
  const { folder, record, log } = writeCowork(home, "one", lines, {
    title: "Report",
    userSelectedFolders: ["/work/a", "/b"],
  });
  const other = writeCowork(home, "two", claudeLog("Hi"), { isArchived: true });
  for (const name of [
    "audit.jsonl",
    "outputs/a.jsonl",
    "uploads/a.jsonl",
    ".claude/debug/a.jsonl",
    "../../../skills-plugin/a/b",
  ])
    writeLog(join(folder, name), ...lines);
  const root = join(folder, "../../../..");
  writeLog(join(root, "Local Storage/a.jsonl"), ...lines);
  expect([...(await discover([root], [], "")).files.keys()].sort()).toEqual(
    [record, log, other.record, other.log].sort(),
  );

  writeCodeRecord(home, "in-the-cloud");
  writeLog(join(home, ".claude/projects/p/code.jsonl"), ...claudeLog("Hi"));
  writeLog(
    join(home, ".claude/projects/p/audit.jsonl"),
    ...claude.log(claude.user("Hi", { _audit_hmac: "0" })),
  );
  writeLog(join(home, ".config/claude/projects/p/early.jsonl"), ...claudeLog("Hi"));
  const service = await openService(null, { home, watch: true });
  expect(byKey(service)).toEqual({
    "claude-code:one": expect.objectContaining({
      title: "Report",
      project: "/work/a",
      firstPrompt: "Sum it up",
    }),
    "claude-code:two": expect.objectContaining({ project: "Cowork", archiveNote: "archived in Claude" }),
    "claude-code:code": expect.objectContaining({ relative: undefined }),
    "claude-code:early": expect.objectContaining({ relative: undefined }),
  });
  writeLog(record, { cliSessionId: "one", title: "Renamed" });
  writeCodeRecord(home, "code", { title: "From the app" });
  const expected = {
    "claude-code:one": { title: "Renamed" },
    "claude-code:code": { title: "From the app", relative: "Claude Desktop" },
  };
  await vi.waitFor(() => expect(byKey(service)).toMatchObject(expected), SOON);
});

test("OpenClaw's sessions and archives are listed once each, by agent, and its copies are not", async () => {
  const home = scratchDir();
  const at = (name: string, agent = "main") => join(home, ".openclaw/agents", agent, "sessions", name);
  const lines = (id: string, prompt = "Hi") => piLines(id, pi.user(prompt), pi.answer("Yes"));
  for (const name of [
    "a.jsonl",
    "a.jsonl.reset.2026-01-01",
    "a.checkpoint.1.jsonl",
    "a.jsonl.bak-1",
    "a.trajectory.jsonl",
  ])
    writeLog(at(name), ...lines("a"));
  writeLog(
    at("a.jsonl.reset.2025-01-01"),
    ...lines("a", "Earlier").with(0, { ...pi.header, id: "a", timestamp: timeAt(-9) }),
  );
  writeLog(at("a.jsonl.deleted.2026-01-01", "helper"), ...lines("a", "Another agent's"));
  const now = pi.piLog("b", Date.now());
  const open = jsonLines(now.header, now.prompt(0, "Open"));
  writeFileSync(at("b.jsonl.reset.2026-01-01"), open);
  writeBytes(at("b.jsonl.deleted.2026-02-01.zst"), zstdCompressSync(open));
  writeLog(at("sessions.json"), {
    "agent:main:main": { sessionId: "b", label: "Label", displayName: "Name" },
  });
  const service = await openService(null, { home });
  const listed = service.catalog.summaries().toSorted((a, b) => a.firstPrompt.localeCompare(b.firstPrompt));
  expect(listed).toMatchObject([
    { agent: "helper", archiveNote: "deleted archive" },
    { firstPrompt: "Earlier", archiveNote: "reset archive" },
    { key: "pi:a", path: at("a.jsonl"), agent: "main", repository: null, archiveNote: undefined },
    { key: "pi:b", title: "Label", status: "aborted", archiveNote: "deleted archive" },
  ]);
  expect(JSON.stringify(await service.ask("inbox", {}))).not.toContain("pi:b");
});

test("what OpenClaw sends to a chat ends no loop, and its time limit is no cancel", async () => {
  const { endings, loops, shown, unknownTypes, source, target } = await openLines(openClawLog);
  expect([endings, loops[0].prompt, unknownTypes]).toEqual([
    ["cancelled", "limit", "completed"],
    "Water the figs",
    {},
  ]);
  expect(shown[0]).toEqual(["prompt: Water the figs", "notice: Watering."]);
  expect(shown[1].slice(-2)).toEqual(["notice: request timed out", "compaction: Context cleared"]);
  expect((await source.context(target)).messages).toHaveLength(2);
});

test("a kept copy has its label and latest title after its tool's records and then its log have gone", async () => {
  const home = scratchDir();
  const facts = { title: "Draft", userSelectedFolders: ["/work/a"], systemPrompt: "Private words" };
  const cowork = writeCowork(home, "one", claudeLog("Hi"), facts);
  const claw = join(home, ".openclaw/agents/main/sessions");
  const records = [
    cowork.record,
    writeCodeRecord(home, "code", { title: "From the app" }),
    writeLog(join(claw, "sessions.json"), { main: { sessionId: "claw", label: "Figs" } }),
  ];
  const logs = [
    cowork.log,
    writeLog(join(home, ".claude/projects/p/code.jsonl"), ...claudeLog("Hi")),
    writeLog(join(claw, "claw.jsonl"), ...openClawLog),
  ];
  const expected = {
    "claude-code:one": { relative: "Claude Cowork", title: "Report", project: "/work/a", keptCopy: true },
    "claude-code:code": { relative: "Claude Desktop", title: "From the app", keptCopy: true },
    "pi:claw": { relative: "OpenClaw", title: "Figs", keptCopy: true },
  };
  const first = await openService(null, { home });
  for (const key of Object.keys(expected)) await first.ask("star", { key, starred: true });
  writeLog(cowork.record, { cliSessionId: "one", ...facts, title: "Report" });
  await first.finishEdits();
  for (const path of records) rmSync(path);
  for (const path of logs) appendFileSync(path, "\n");
  await (await openService(null, { home })).finishEdits();
  for (const path of logs) rmSync(path);
  const last = await openService(null, { home });
  expect(byKey(last)).toMatchObject(expected);
  expect(Object.values(contentsOf(last.catalog.host.dataDir)).join()).not.toContain("Private words");
});

test("oh-my-pi's title line, sub-agents, images and packed sessions are read, and kept by a star", async () => {
  const home = scratchDir();
  const root = join(home, ".omp/agent");
  const path = writeLog(join(root, "sessions/p/2026_omp.jsonl"), ...ohMyPiLog);
  writeLog(
    join(root, "sessions/p/2026_omp/Scout.jsonl"),
    ...piLines("scout", pi.user("Go"), pi.answer("Back")),
  );
  writeBytes(join(root, "blobs", "a".repeat(64)), Buffer.from(PIXEL, "base64"));
  writeBytes(
    join(root, "archive/sessions/p/old.jsonl.gz"),
    gzipSync(jsonLines(...piLines("old", pi.user("Hi"), pi.answer("Yes")))),
  );
  const { loops, shown, otherTurns, unknownTypes, source, target } = await openLogAt(path);
  expect([shown[1], unknownTypes]).toEqual([["prompt: Look", "notice: maker/model-b", "reply: A fig."], {}]);
  expect([loops[1].items[0].images[0].base64, otherTurns[0].tokens.output]).toEqual([PIXEL, 7]);
  expect((await source.context(target)).messages).toHaveLength(2);

  const service = await openService(null, { home });
  for (const key of ["pi:omp", "pi:old"]) await service.ask("star", { key, starred: true });
  writeFileSync(path, jsonLines(titleLine("Medlars")), { flag: "r+" });
  await service.catalog.rescan();
  const expected = {
    "pi:omp": { title: "Medlars", starred: true },
    "pi:scout": { parentKey: "pi:omp" },
    "pi:old": { archiveNote: "packed archive", relative: "oh-my-pi", status: "completed" },
  };
  expect(byKey(service)).toMatchObject(expected);
  rmSync(join(root, "archive"), { recursive: true });
  await service.catalog.rescan();
  expect(byKey(service)["pi:old"]).toMatchObject({ ...expected["pi:old"], keptCopy: true });
  expect(byKey(service)["pi:omp"].copyDiffers).toBeUndefined();
});

const exit = (kind: string, reason: string) => ({
  type: "custom",
  customType: "session_exit",
  data: { kind, reason },
});
const yields = (details: object) => [
  pi.call("y"),
  pi.message("toolResult", { toolCallId: "y", toolName: "yield", content: [], details }),
];

test.for([
  ["Ctrl+C in a command", [pi.call("a"), exit("signal", "sigint"), pi.result("a")], "cancelled"],
  ["a closed terminal", [pi.call("a"), exit("signal", "sighup"), pi.assistant("aborted")], "cut-off"],
  ["an exit after the answer", [pi.answer("Yes"), exit("signal", "sigint")], "completed"],
  ["a sub-agent's result", [...yields({ status: "success" }), pi.assistant("aborted")], "completed"],
  [
    "a part of one",
    [...yields({ status: "success", type: ["notes"] }), pi.assistant("aborted")],
    "cancelled",
  ],
  ["a sub-agent that gives up", yields({ status: "aborted", error: "No access" }), "unknown"],
] as const)("oh-my-pi's loop ends by %s", async ([, entries, ending]) => {
  expect((await openLines(pi.log(pi.user("Go"), ...entries))).endings).toEqual([ending]);
});

test("oh-my-pi's sub-agents belong to the call whose result names them, plain or packed", async () => {
  const task = (id: string, details: object) => [
    pi.assistant("toolUse", [{ type: "toolCall", id, name: "task", arguments: {} }]),
    {
      type: "message",
      message: { role: "toolResult", toolCallId: id, toolName: "task", content: [], details },
    },
  ];
  const lines = piLines(
    "omp",
    pi.user("One"),
    ...task("a", { results: [{ id: "Scout" }, { id: "Gone" }] }),
    pi.answer("Done."),
    pi.user("Two"),
    ...task("b", { results: [{ id: "Scout-2" }], progress: [{ id: "Scout-2" }, { id: "Tester" }] }),
    pi.answer("Done."),
  );
  for (const [ending, pack] of [
    ["", (text: string) => Buffer.from(text)],
    [".zst", zstdCompressSync],
  ] as const) {
    const home = scratchDir();
    const write = (name: string, entries: object[]) =>
      writeBytes(join(home, `.omp/agent/sessions/p/${name}.jsonl${ending}`), pack(jsonLines(...entries)));
    write("2026_omp", lines);
    for (const [at, name] of ["Scout", "Scout-2", "Tester", "__advisor"].entries())
      write(`2026_omp/${name}`, piLines(`s${at}`, pi.user("Go"), pi.answer("Back")));
    const { ask, catalog } = await openService(null, { home });
    const { loops } = (await catalog.open("pi:omp")).detail();
    expect(loops.map(({ childKeys }) => childKeys)).toEqual([["pi:s0"], ["pi:s1", "pi:s2"]]);
    expect(await ask("wholeItem", { key: "pi:omp", address: { loop: 1, item: 1 } })).toMatchObject({
      childKey: "pi:s1",
      moreChildKeys: ["pi:s2"],
    });
  }
});

test("a star keeps the images of an oh-my-pi session, and no other's", async () => {
  const home = scratchDir();
  const root = join(home, ".omp/agent");
  writeLog(join(root, "sessions/p/2026_omp.jsonl"), ...ohMyPiLog);
  for (const letter of "ab") writeBytes(join(root, "blobs", letter.repeat(64)), Buffer.from(PIXEL, "base64"));
  const { ask, catalog } = await openService(null, { home });
  await ask("star", { key: "pi:omp", starred: true });
  rmSync(root, { recursive: true });
  await catalog.rescan();
  const { path } = catalog.get("pi:omp")!;
  expect(readdirSync(join(path, "../../../blobs"))).toEqual(["a".repeat(64)]);
  expect((await openLogAt(path)).loops[1].items[0].images[0].base64).toBe(PIXEL);
});

test("oh-my-pi's edit names its files", async () => {
  const input = "[a.txt#0127]\nPUT 2.=2:\n+[b#0000]\n[src/c.ts#1FE5]\nCUT 1.=1\n";
  const edit = pi.assistant("toolUse", [{ type: "toolCall", id: "a", name: "edit", arguments: { input } }]);
  const { loops } = await openLines(pi.log(pi.user("Go"), edit));
  expect(loops[0].items[1].tool.writes).toEqual(["a.txt", "src/c.ts"]);
});

test("another agent's chain of messages does not pass for pi's", async () => {
  const message = { type: "message", id: "m", parentId: "s", message: { role: "user", content: "Hi" } };
  const path = writeLog(join(scratchDir(), "s.jsonl"), { type: "session_start", id: "s" }, message);
  expect((await openService([path])).catalog.summaries()).toEqual([]);
});
