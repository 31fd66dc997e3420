import { join } from "node:path";
import { expect, test } from "vitest";
import * as cline from "../../support/logs/cline.ts";
import * as cursor from "../../support/logs/cursor.ts";
import { opencodeDatabase } from "../../support/logs/opencode.ts";
import { scratchDir } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const command = "rm a.md";

const WRITERS = {
  OpenCode(dir) {
    using database = opencodeDatabase(join(dir, "opencode.db"));
    const session = database.session("ses_a");
    session.prompt("Go");
    const state = { status: "completed", input: { command }, output: "" };
    session.reply([{ type: "tool", tool: "bash", callID: "c", state }]);
  },
  "Cursor's database"(dir) {
    using database = cursor.cursorDatabase(join(dir, "state.vscdb"));
    database.chat("a", [cursor.prompt("Go"), cursor.tool("run_terminal_command_v2", { command }, {})], {
      workspaceIdentifier: { uri: { scheme: "file", path: "/work/shop" } },
    });
  },
  "Cursor's transcript"(dir) {
    const lines = [cursor.uses("Shell", { command }), cursor.uses("Read", { path: "/work/shop/b.md" })];
    cursor.writeTranscript(dir, "a", [cursor.user("Go"), ...lines], "work-shop");
  },
  "Cline's session"(dir) {
    const messages = [cline.user("Go"), cline.call("c", "run_commands", { commands: [command] })];
    cline.writeSession(dir, "a", messages, { cwd: "/work/shop" });
  },
  "Cline's task"(dir) {
    const request = "<environment_details>\n# Current Working Directory (/work/shop) Files";
    cline.writeTask(dir, "a", [
      cline.say("text", "Go"),
      cline.request({ request }),
      cline.say("command", command),
    ]);
  },
};

test.each(Object.keys(WRITERS))("in %s, a command starts in the project", async (name) => {
  const home = scratchDir();
  WRITERS[name](home);
  const { catalog } = await openService([home]);
  const { outline } = await catalog.open(catalog.sessions()[0].key);
  expect(outline.loops[0].items.flatMap(({ shellWrites = [] }) => shellWrites)).toEqual(["/work/shop/a.md"]);
});
