import { rmSync } from "node:fs";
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

  expect(run("star", "pi:b").stderr).toBe("");
  writeLog(b!, piLog("b").header, piLog("b").prompt(0, "Redacted"));
  expect(run("star", "pi:b").stderr).toContain("The star's copy differs");
});
