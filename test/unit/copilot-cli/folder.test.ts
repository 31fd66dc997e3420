import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { discover } from "../../../electron/catalog/discovery/discover.ts";
import { hostOf } from "../../../electron/files/host.ts";
import { copilotCli } from "../../../electron/sources/copilot-cli/index.ts";
import { asScalar, fieldsOf } from "../../../electron/sources/copilot-cli/workspace.ts";
import { call, event, log, reply, user, writeSession } from "../../support/logs/copilot-cli.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";

const key = "copilot-cli:s1";

test("it is looked for in the home folder on every system, and where COPILOT_HOME says", () => {
  expect(copilotCli.folders(hostOf("win32", { COPILOT_HOME: "D:\\c" }, "C:\\me"))).toEqual([
    "D:\\c\\session-state",
    "C:\\me\\.copilot\\session-state",
  ]);
});

test("credentials and working files are never opened, whichever folder is named", async () => {
  const home = scratchDir();
  const [root, path] = [join(home, ".copilot"), writeSession(home, "s1", [user("Hi")])];
  const others =
    "config.json mcp-config.json mcp-secrets/a.json mcp-oauth-config/a.json ide/a.json servers/a.json";
  for (const name of [...others.split(" "), "session-state/s1/checkpoints/a.jsonl"])
    writeLog(join(root, name), ...log("planted", user("PLANTED-SECRET")));
  const named = ["", "config.json", "mcp-secrets", "ide", "servers"].map((name) => join(root, name));
  expect([...(await discover(named, named, "")).files.keys()].sort()).toEqual([
    path,
    join(dirname(path), "workspace.yaml"),
  ]);
  const { ask } = await openService(named);
  expect(JSON.stringify(await ask("search", { query: "PLANTED" }))).not.toContain("SECRET");
});

test("the workspace file reads as the YAML library reads it", async () => {
  const unit = fc.constantFrom(...Array.from("ab '\"#:-|>\\\n\té☕\x07"));
  const styles = fc.constantFrom("PLAIN", "QUOTE_DOUBLE", "QUOTE_SINGLE", "BLOCK_FOLDED", "BLOCK_LITERAL");
  const property = fc.property(
    fc.string({ unit, maxLength: 200, size: "max" }),
    styles,
    (name, defaultStringType) => {
      const text = stringify({ name, id: "s1" }, { defaultStringType, defaultKeyType: "PLAIN" });
      const tidy = (words) => words.replace(/\s+/g, " ").trim();
      expect([tidy(fieldsOf(text).get("name")), fieldsOf(text).get("id")]).toEqual([
        tidy(parse(text).name),
        "s1",
      ]);
      expect(parse(`name: ${asScalar(name)}`).name).toBe(name);
    },
  );
  await fc.assert(property, { seed: 16, numRuns: 150 });
});

test("a rename changes two fields, and is undone byte for byte", async () => {
  const home = scratchDir();
  const before = "\ufeffname: |-\r\n  Fix the café\r\n  today\r\nid: s1";
  const path = writeSession(home, "s1", [user("Fix the café\ntoday"), reply("Quinces are fixed.")], before);
  const workspace = join(dirname(path), "workspace.yaml");
  const { ask, catalog } = await openService(null, { home });
  expect(catalog.get(key).summary.title).toBe(null);
  expect(JSON.stringify(await ask("search", { query: "quinces" }))).toContain("are fixed");

  await ask("rename", { key, title: "Fix: #1" });
  expect(parse(readFileSync(workspace, "utf8"))).toEqual({ name: "Fix: #1", id: "s1", user_named: true });
  expect(catalog.get(key).summary.title).toBe("Fix: #1");
  await ask("undo", { key });
  expect(readFileSync(workspace, "utf8")).toBe(before);
});

test("a workspace file that is saved while a rename waits for quiet is not spliced by its former bytes", async () => {
  const home = scratchDir();
  const path = writeSession(home, "s1", [user("Fix it"), reply("Fixed.")], "branch: main\nname: Old\n");
  const workspace = join(dirname(path), "workspace.yaml");
  const { ask } = await openService(null, { home });
  const { busy } = copilotCli.editing;
  using _writer = vi.spyOn(copilotCli.editing, "busy").mockImplementation((target) => {
    writeFileSync(workspace, "branch: a/longer-name\nname: Old\n");
    return busy(target);
  });
  expect(await ask("rename", { key, title: "Mine" })).toMatchObject({ pending: true });
  expect(readFileSync(workspace, "utf8")).toBe("branch: a/longer-name\nname: Old\n");
});

test("a kept copy opens whole, with the latest title", async () => {
  const home = scratchDir();
  const path = writeSession(home, "s1", [user("Fix it"), reply("Fixed.")], "name: A longer title\n");
  const { ask, catalog } = await openService(null, { home });
  await ask("star", { key, starred: true });
  for (const title of ["First", "Kept"]) await ask("rename", { key, title });
  rmSync(dirname(path), { recursive: true });
  await catalog.rescan();
  expect(catalog.get(key).summary).toMatchObject({ keptCopy: true, title: "Kept", status: "completed" });
});

test("a live session waits for permission, takes no title from us, and shows its own", async () => {
  const home = scratchDir();
  const asks = event("permission.requested", { requestId: "r", permissionRequest: { toolCallId: "c1" } });
  const folder = dirname(writeSession(home, "s1", [user("Clean up"), call("c1"), asks]));
  const lock = join(folder, `inuse.${process.pid}.lock`);
  writeFileSync(lock, "");
  const { ask, catalog } = await openService(null, { home, watch: true });
  expect(await ask("inbox", { withOlder: true })).toMatchObject([{ key, kind: "waiting" }]);
  expect(await ask("rename", { key, title: "Later" })).toMatchObject({ pending: true });
  await ask("undo", { key });

  await expect
    .poll(() => {
      const { title } = catalog.get(key).summary;
      writeFileSync(join(folder, "workspace.yaml"), "name: Its own\nuser_named: true\n");
      return title;
    }, SOON)
    .toBe("Its own");
  rmSync(lock);
  await expect.poll(() => catalog.get(key).summary.causes, SOON).toEqual(["cut-off"]);
});
