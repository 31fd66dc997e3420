import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Session } from "../../../electron/sources/crabtalk/library.ts";
import { GOLDEN, jsonLines, scratchCopy, scratchDir, scratchEnv } from "../../support/scratch.ts";

const META = { agent: "crab", created_by: "user", created_at: "2026-06-01T00:00:00+00:00" };

test("without a file, only the title changes", () => {
  const session = new Session(7, "crab", "user");
  session.appendMessages([{ role: "user", content: "Hello" }]);
  session.appendCompact("Summary");
  session.rewriteMeta();
  session.setTitle("Title");
  expect(session).toMatchObject({ id: 7, title: "Title", history: [], uptimeSecs: 0, filePath: null });
});

test("a new file is untitled until the meta line is rewritten", () => {
  const session = new Session(1, "crab", "user");
  session.setTitle("Early");
  session.initFile(join(scratchDir(), "not/yet"));
  expect(Session.loadContext(session.filePath!).meta.title).toBe("");
  session.rewriteMeta();
  expect(Session.loadContext(session.filePath!).meta.title).toBe("Early");
});

function resumed(...lines: unknown[]) {
  const session = new Session(1, "crab", "user");
  session.filePath = join(scratchDir(), "crab_user_1.jsonl");
  writeFileSync(session.filePath, jsonLines(...lines));
  return { session, load: () => Session.loadContext(session.filePath!) };
}

test("retitling a resumed file keeps its uptime, and a title can be cleared again", () => {
  const { session, load } = resumed({ ...META, title: "Old", uptime_secs: 95 });
  session.setTitle("New");
  expect(load().meta).toMatchObject({ title: "New", uptime_secs: 95 });
  session.title = "";
  session.uptimeSecs += 5;
  session.rewriteMeta();
  expect(load().meta).toMatchObject({ title: "", uptime_secs: 100 });
});

test.each([
  [2.7, 2],
  [-1, 0],
  [NaN, 0],
])("an uptime of %d is saved as a count that crabtalk loads", (uptimeSecs, saved) => {
  const session = Object.assign(new Session(1, "crab", "user"), { uptimeSecs });
  session.initFile(scratchDir());
  expect(JSON.parse(readFileSync(session.filePath!, "utf8")).uptime_secs).toBe(saved);
});

test("a file with events but no message yet takes entries, and no auto-injected one in either spelling", () => {
  const { session, load } = resumed(META, { compact: "So far" }, { event: "done", stop_reason: "no_action" });
  session.appendMessages([
    { role: "user", content: "Recalled", autoInjected: true },
    { role: "user", content: "Recalled", auto_injected: true },
    { role: "user", content: "Go on", autoInjected: false },
  ]);
  expect(load().messages).toEqual(
    ["So far", "Go on"].map((content) => ({ message: { role: "user", content } })),
  );
  expect(Session.loadArchives(session.filePath!)).toEqual([
    { title: "", summary: "So far", archived_at: "" },
  ]);
});

test("a clone has the same fields and file, and a history of its own", () => {
  const session = new Session(1, "crab", "user");
  session.initFile(scratchDir());
  session.setTitle("Title");
  session.history.push({ role: "user", content: "Hello" });
  const clone = session.clone();
  expect([clone, clone.filePath]).toEqual([session, session.filePath]);
  clone.history[0].content = "Changed";
  expect(session.history[0].content).toBe("Hello");
});

test("a folder takes a title but keeps its name and its own fields", () => {
  const session = new Session(1, "crab", "user");
  const folder = scratchCopy(join(GOLDEN, "crabtalk/v0.0.22/sessions/crab_user_1"));
  const before = readFileSync(join(folder, "meta"), "utf8");
  session.filePath = folder;
  session.setTitle("New");
  expect(readFileSync(join(folder, "meta"), "utf8")).toBe(before.replace("Flaky date test", "New"));
  expect(() => session.appendCompact("Summary")).toThrow("folder");
});

test("the last marker is found wherever it lies, among lines that only look like one", async () => {
  const path = join(scratchDir(), "crab_user_1.jsonl");
  const size = fc.oneof(fc.nat(300_000), fc.integer({ min: 4000, max: 4100 }));
  await fc.assert(
    fc.asyncProperty(size, size, async (before, after) => {
      const later = [{ role: "user", content: `${"y".repeat(after)} compact` }];
      writeFileSync(path, jsonLines(META, { compact: "Old" }, { compact: "x".repeat(before) }, ...later));
      expect(Session.loadContext(path).messages).toEqual([
        { role: "user", content: "x".repeat(before) },
        ...later,
      ]);
    }),
  );
});

test("the manual's example runs", () => {
  const manual = readFileSync(join(import.meta.dirname, "../../../docs/library.md"), "utf8");
  const library = new URL("../../../electron/sources/crabtalk/library.ts", import.meta.url);
  const [, example, printed] = /```ts\n([^]*?)```[^]*?```text\n([^]*?)```/.exec(manual)!;
  const cwd = scratchDir();
  writeFileSync(join(cwd, "example.mts"), example.replace("loopscope/crabtalk", library.href));
  const output = execFileSync(process.execPath, ["example.mts"], {
    cwd,
    env: scratchEnv(),
    encoding: "utf8",
  });
  expect(output.replaceAll("\\", "/")).toBe(printed);
});
