import { join } from "node:path";
import { expect, test } from "vitest";
import { DiffReader } from "../../../electron/features/changes/diff-reader.ts";
import { cursorDatabase, prompt, reply, tool } from "../../support/logs/cursor.ts";
import { START_MS } from "../../support/logs/write-log.ts";
import { scratchDir } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

async function catalogOf(write: (database: ReturnType<typeof cursorDatabase>) => void) {
  const folder = scratchDir();
  {
    using database = cursorDatabase(join(folder, "state.vscdb"));
    write(database);
  }
  return (await openService([folder])).catalog;
}

test("an edit shows what it changed, and not the sketch that the model gave", async () => {
  const lines = Array.from({ length: 12 }, (_, at) => `line ${at}\n`).join("");
  const edit = (before: string, after: string) =>
    tool(
      "edit_file_v2",
      { relativeWorkspacePath: "a" },
      { beforeContentId: `composer.content.${before}`, afterContentId: `composer.content.${after}` },
    );
  const chunks = [{ diffString: "  one\n- two\n+   2", oldStart: 4, newStart: 4 }];
  const catalog = await catalogOf((database) => {
    database.put("composer.content.e0", "");
    database.put("composer.content.a1", lines);
    database.put("composer.content.a2", lines.replace("line 6", "six"));
    const made = tool("edit_file", { target_file: "b" }, { diff: { chunks: [{ diffString: "+ one\n  " }] } });
    const sketched = tool("edit_file", { target_file: "a", code_edit: "// ...\n2" }, { diff: { chunks } });
    database.chat("a", [prompt("Go"), sketched, edit("a1", "a2"), edit("e0", "a1"), edit("a1", "ff"), made]);
  });
  using reader = new DiffReader(catalog);
  const diffOf = (item: number) => reader.read({ key: "cursor:a", loop: 0, item, file: 0 });
  expect((await diffOf(1)).hunks).toEqual([{ oldStart: 4, newStart: 4, lines: [" one", "-two", "+  2"] }]);
  expect((await diffOf(2)).hunks[0].lines.join()).toBe(
    " line 3, line 4, line 5,-line 6,+six, line 7, line 8, line 9",
  );
  expect([(await diffOf(3)).kind, await diffOf(4)]).toEqual(["written", undefined]);
  expect(await diffOf(5)).toMatchObject({ kind: "written", hunks: [{ lines: ["+one"] }] });
});

test("a chat whose messages have no times, and whose status is stale, goes by its requests", async () => {
  const timingInfo = { clientStartTime: 31, clientRpcSendTime: START_MS, clientEndTime: START_MS + 22_000 };
  const answer = reply("Done", { timingInfo, tokenCount: { inputTokens: 9, outputTokens: 2 } });
  const bubbles = [prompt("Go"), answer].map((bubble) => ({ ...bubble, createdAt: undefined }));
  const catalog = await catalogOf((database) => database.chat("a", bubbles, { status: "aborted" }));
  expect(catalog.get("cursor:a").summary).toMatchObject({ uptimeSecs: 22, status: "completed" });
});

test("an error whose code is a number is sorted by its words", async () => {
  const errorDetails = { error: { error: 51, details: { title: "You've hit your usage limit" } } };
  const catalog = await catalogOf((database) =>
    database.chat("a", [prompt("Go"), reply("", { errorDetails })]),
  );
  expect(catalog.get("cursor:a").summary.causes).toEqual(["rate-limit"]);
});

test("a database from before the composer has no chats, and no fault", async () => {
  const catalog = await catalogOf(({ sqlite }) => sqlite.exec("DROP TABLE cursorDiskKV"));
  expect([catalog.sessions(), catalog.problems()]).toEqual([[], []]);
});
