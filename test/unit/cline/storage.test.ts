import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { discover } from "../../../electron/catalog/discovery/discover.ts";
import { hostOf } from "../../../electron/files/host.ts";
import { cline } from "../../../electron/sources/cline/index.ts";
import { userFolder } from "../../../electron/sources/transcript/editor-folders.ts";
import {
  answer,
  call,
  request,
  say,
  user,
  writeJson,
  writeSession,
  writeTask,
} from "../../support/logs/cline.ts";
import { scratchDir } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";

const TASK = [say("text", "Count the medlars"), request(), say("completion_result", "Nine.")];
const extension = (home, id) =>
  join(userFolder(hostOf(process.platform, {}, home), "Code"), "globalStorage", id);

test("it is looked for in each system's places", () => {
  const folders = (platform, env, home) => cline.folders(hostOf(platform, env, home));
  expect(folders("darwin", {}, "/me")).toContain(
    "/me/Library/Application Support/Cursor/User/globalStorage/kilocode.kilo-code/tasks",
  );
  expect(folders("win32", { CLINE_DIR: "D:\\c" }, "C:\\me")).toContain("D:\\c\\data\\sessions");
});

test("each tool has its label, a session stands in for its task, and kept copies open whole", async () => {
  const home = scratchDir();
  writeTask(join(home, ".cline/data"), "s1", TASK);
  writeSession(home, "s1", [user("Count the medlars"), answer("Ten.")], { metadata: { title: "Count" } });
  const kilo = writeTask(extension(home, "kilocode.kilo-code"), "k1", TASK);
  writeJson(join(kilo, "../history_item.json"), { workspace: "/code/kilo" });
  writeJson(join(kilo, "../api_conversation_history.json"), [{ role: "user" }]);
  const { ask, catalog } = await openService(null, { home });
  const expected = [
    { id: "k1", relative: "Kilo Code", statusNote: undefined, project: "/code/kilo", costUsd: 0.25 },
    { id: "s1", relative: undefined, title: "Count", status: "completed" },
  ];
  const listed = () =>
    catalog
      .sessions()
      .map(({ summary }) => summary)
      .sort((a, b) => a.id.localeCompare(b.id));
  expect(listed()).toMatchObject(expected);
  expect(JSON.stringify(await ask("search", { query: "medlars" }))).toMatch(/^(?=.*cline:k1)(?=.*cline:s1)/);

  for (const { key } of listed()) await ask("star", { key, starred: true });
  for (const folder of [join(home, ".cline"), join(kilo, "..")]) rmSync(folder, { recursive: true });
  await catalog.rescan();
  expect(listed()).toMatchObject(expected.map((one) => ({ ...one, keptCopy: true })));
  expect((await ask("context", { key: "cline:k1" })).messages).toEqual([{ role: "user" }]);
});

test("credentials and checkpoints are never opened, and another program's file is no problem", async () => {
  const home = scratchDir();
  const [data, roo] = [join(home, ".cline/data"), extension(home, "rooveterinaryinc.roo-cline")];
  const opened = [writeSession(home, "s1", [user("Hi")]), writeTask(roo, "r1", TASK)];
  opened.push(writeJson(join(home, "locales/ui_messages.json"), { hello: "Hallo" }));
  const planted = [say("text", "PLANTED-SECRET", { ts: 1 })];
  for (const name of [
    "secrets.json",
    "globalState.json",
    "settings/providers.json",
    "settings/a.json",
    "checkpoints/a.json",
  ])
    for (const root of [data, roo]) writeJson(join(root, name), planted);
  writeJson(join(roo, "tasks/r1/checkpoints/a.json"), planted);
  const named = [join(data, "settings"), join(data, "secrets.json"), home];
  expect([...(await discover(named, named, "")).files.keys()].sort()).toEqual(opened.sort());
  const { ask, catalog } = await openService([home]);
  expect([catalog.sessions().length, catalog.problems()]).toEqual([2, []]);
  expect(JSON.stringify(await ask("search", { query: "PLANTED" }))).not.toContain("SECRET");
});

test("a session that is caught anywhere in a rewrite stays listed, and then reads as the whole", async () => {
  const home = scratchDir();
  const path = writeSession(home, "s1", [user("Café ☕"), answer("Yes."), user("More"), call("c1")]);
  const bytes = readFileSync(path);
  const { catalog } = await openService(null, { home });
  const whole = (await catalog.open("cline:s1")).outline;
  const property = fc.asyncProperty(fc.nat(bytes.length - 1), async (cut) => {
    writeFileSync(path, bytes.subarray(0, cut));
    await catalog.refresh(path);
    expect(catalog.get("cline:s1").summary.loopCount).toBe(2);
    writeFileSync(path, bytes);
    await catalog.refresh(path);
    expect([(await catalog.open("cline:s1")).outline, catalog.problems()]).toEqual([whole, []]);
  });
  await fc.assert(property, { seed: 16, numRuns: 15, examples: [[0]] });
});

test("a running session is followed, also when only its manifest changes", async () => {
  const home = scratchDir();
  const manifest = { status: "running", pid: process.pid, started_at: new Date().toISOString() };
  const path = writeSession(home, "s1", [user("Build"), call("c1")], manifest);
  const { catalog } = await openService(null, { home, watch: true });
  expect(catalog.get("cline:s1").summary.status).toBe("running");
  writeJson(path.replace(".messages", ""), { status: "cancelled" });
  await expect.poll(() => catalog.get("cline:s1").summary.causes, SOON).toEqual(["cancelled"]);
});
