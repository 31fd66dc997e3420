import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { hostOf } from "../../../electron/files/host.ts";
import { blameTarget } from "../../../electron/service/blame-target.ts";
import { call, log, result, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { writeSettings } from "./homes.ts";
import { openHub, realMachine } from "./machines.ts";

const TEXT = Array.from({ length: 20 }, (_, at) => `export const price${at} = rounded(${at});\n`).join("");

function checkout(home: string, name: string) {
  mkdirSync(join(home, name, ".git"), { recursive: true });
  return join(home, name);
}

/** A session in `cwd` that wrote the text to `path`, on that day of the month. */
function wrote(home: string, id: string, day: number, cwd: string, path: string) {
  const lines = [user(id), call(id, "Write", { file_path: path, content: TEXT }, { id }), result(id)];
  const timestamp = `2026-03-0${day}T10:00:00.000Z`;
  writeLog(
    join(home, ".claude/projects/-code", `${id}.jsonl`),
    ...log(...lines).map((line) => ({ ...line, sessionId: id, cwd, timestamp })),
  );
}

function twoMachines() {
  const [home, box] = [scratchDir(), realMachine("box")];
  const heard = join(box.home, "heard");
  const command = ["sh", "-c", 'tee "$0" | "$@"', heard, ...box.setting.command];
  writeSettings(home, { machines: [{ name: "box", command }] });
  async function blame(file: string, line = "") {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, TEXT);
    const hub = openHub(home, { watch: false });
    const found = await hub.ask("blameFile", blameTarget(file + line, hostOf(process.platform, {}, home)));
    await hub.close();
    return found.map(({ key, isMoved }) => key.replace("claude-code:", "") + (isMoved ? " moved" : ""));
  }
  return { home, box: box.home, blame, heard: () => readFileSync(heard, "utf8") };
}

test("blame goes by the clone that a file is in, not by where the session began", async () => {
  const { home, box, blame } = twoMachines();
  const [shop, blog, second] = ["shop", "blog", "again/shop"].map((name) => checkout(box, name));
  wrote(box, "second", 1, second, join(second, "cart.ts"));
  wrote(box, "visitor", 2, blog, join(shop, "cart.ts"));
  wrote(box, "astray", 3, shop, join(blog, "cart.ts"));
  const file = join(checkout(home, "shop"), "cart.ts");
  expect(await blame(file)).toEqual(["visitor@box", "second@box"]);
  expect(await blame(file, ":3")).toEqual(["visitor@box"]);
});

test("a line is followed to where its file was moved from, unless an edit to the file wrote it", async () => {
  const { home, box, blame } = twoMachines();
  const [here, there] = [checkout(home, "shop"), checkout(box, "shop")];
  wrote(box, "former", 2, there, join(there, "old/cart.ts"));
  const file = join(here, "cart.ts");
  expect(await blame(file)).toEqual([]);
  expect(await blame(file, ":3")).toEqual(["former@box moved"]);
  wrote(home, "own", 1, here, file);
  expect(await blame(file, ":3")).toEqual(["own"]);
});

test("a blamed file's text stays on this machine, also outside a checkout", async () => {
  const { home, blame, heard } = twoMachines();
  for (const folder of [home, checkout(home, "shop")]) {
    await blame(join(folder, "notes.txt"));
    expect(heard()).toContain("notes.txt");
    expect(heard()).not.toContain("rounded");
  }
});
