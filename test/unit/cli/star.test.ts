import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loopscope } from "../../support/cli.ts";
import { piLog } from "../../support/logs/pi.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";

test("star takes keys and paths, keeps a copy, and changes nothing if a name is wrong", () => {
  const home = scratchDir();
  const [a, b] = ["a", "b", "c"].map((id) =>
    writeLog(join(home, `.pi/agent/sessions/app/${id}.jsonl`), piLog(id).header, piLog(id).prompt(0, "Go")),
  );
  const run = (...args: string[]) => loopscope([...args, "--json"], { home });
  const starred = () =>
    run("list", "--starred")
      .json()
      .map(({ key }) => key);

  expect(run("star", "pi:a", "pi:nothing")).toMatchObject({ status: 1, stdout: "" });
  expect(starred()).toEqual([]);
  expect(run("star", "pi:a", b!, "a").json()).toEqual([{ key: "pi:a" }, { key: "pi:b" }]);
  expect(run("star", "pi:b", "--off").json()).toEqual([{ key: "pi:b" }]);
  rmSync(a!);
  expect(starred()).toEqual(["pi:a"]);
  expect(run("star", "pi:a", "--off").stderr).toContain("only copy of the session");
  expect(run("show", "pi:a").stderr).toContain("The original is gone");
});

test("list and show say that a copy differs from its redacted log, and star replaces it", () => {
  const home = scratchDir();
  const log = piLog("a");
  const write = (text: string) =>
    writeLog(join(home, ".pi/agent/sessions/app/a.jsonl"), log.header, log.prompt(0, text));
  const run = (...args: string[]) => loopscope(args, { home });
  const isKeyKept = () =>
    readdirSync(home, { recursive: true, withFileTypes: true }).some(
      (file) => file.name === "a.jsonl" && readFileSync(join(file.parentPath, file.name)).includes("hunter2"),
    );
  const path = write("Use hunter2");
  expect(run("star", "pi:a").stderr).toBe("");
  expect(run("star", "pi:a", "--replace-copy")).toMatchObject({ status: 1, stdout: "" });

  write("Use the key");
  const [original, copy] = run("list", "--json")
    .json()
    .sort((one, other) => one.keptCopy - other.keptCopy);
  expect([original, copy]).toMatchObject([
    { key: "pi:a", keptCopy: false, copyDiffers: true },
    { keptCopy: true },
  ]);
  const { stdout: listed } = run("list");
  expect(listed).toContain("pi:a  (starred, its kept copy differs)");
  expect(listed).toContain(`${copy.key}  (starred, kept copy)`);
  expect(run("show", copy.key).stdout).toContain("· kept copy");
  for (const args of [
    ["show", "pi:a"],
    ["show", path],
    ["star", "pi:a"],
  ])
    expect(run(...args).stderr).toMatch(/copy differs.*star pi:a --replace-copy/s);
  expect(run("star", "pi:a", "--off", "--replace-copy").status).toBe(2);
  expect(isKeyKept()).toBe(true);

  expect(run("star", copy.key, "--replace-copy")).toMatchObject({ status: 0, stderr: "" });
  expect(isKeyKept()).toBe(false);
  expect(run("list", "--json").json()).toMatchObject([{ key: "pi:a", starred: true, copyDiffers: false }]);
});
