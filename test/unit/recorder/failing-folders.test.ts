import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSession } from "../../../electron/recorder/index.ts";
import { loopEvents } from "../../support/phi-events.ts";
import { agent, filesIn, lines, print, recordingPlace, statuses, until } from "../../support/run-record.ts";
import { jsonLines } from "../../support/scratch.ts";

/** Prints what it is given, and says when it got to its end. */
const ECHO = agent(
  `process.stdin.pipe(process.stdout); process.stdin.on("end", () => console.log("finished"))`,
);
const UNKNOWN = '{"type":"Future","loop_id":"s.main.1"}\n';

/** A file in a folder's place stops even the superuser. */
function block(dir: string) {
  rmSync(dir, { recursive: true, force: true });
  writeFileSync(dir, "");
}

test.each([
  ["the data folder", false],
  ["the data folder and the temporary one", true],
])("without %s, the agent runs and its session is saved", async (_name, blocksTmp) => {
  const { host, out, tmp, run } = recordingPlace();
  block(host.dataDir);
  if (blocksTmp) block(tmp);
  const { status, stdout, stderr } = await run(lines("s", 1), ECHO);
  expect({ status, stdout }).toEqual({ status: 0, stdout: "finished\n" });
  expect(stderr).toContain(`Cannot write ${host.dataDir}`);
  expect(filesIn(out)).toEqual([join(out, "s.json")]);
  expect(statuses(out)).toEqual(["Completed"]);
  if (!blocksTmp) expect(filesIn(tmp)).toEqual([]);
});

test("without --out, the agent runs and its session is saved later", async () => {
  const { out, run } = recordingPlace();
  block(out);
  const { status, stdout, stderr } = await run("", agent(print(`${lines("s", 1)}finished\n`)));
  expect({ status, stdout }).toEqual({ status: 1, stdout: "finished\n" });
  expect(stderr).toContain(`Cannot write ${out}`);
  rmSync(out);
  await run("");
  expect(statuses(out)).toEqual(["Completed"]);
});

test("a file given as --out is called one, and later commands name the journal that waits", async () => {
  const { out, run, command, journals } = recordingPlace();
  block(out);
  expect((await run(lines("s", 1))).stderr).toContain(`${out}: it is a file, not a folder.`);
  expect((await command(["list"]).done).stderr).toContain(`Its journal is ${journals()[0]}`);
});

test("when both fail midway, the journal that is named holds everything", async () => {
  const { host, out, tmp, start, run, journalText } = recordingPlace();
  const { child, done } = start(ECHO);
  child.stdin.write(lines("s", 1, 3));
  await until(() => expect(journalText()).toContain("MessageEnd"));
  block(host.dataDir);
  block(out);
  child.stdin.end(jsonLines(...loopEvents("s", 1).slice(3)) + lines("s", 2));
  const { status, stdout, stderr } = await done;
  expect({ status, stdout }).toEqual({ status: 1, stdout: "finished\n" });
  const [journal] = filesIn(tmp);
  expect(stderr).toContain(`loopscope record --out DIR < ${journal}`);

  for (const path of [host.dataDir, out]) rmSync(path);
  expect(await run(readFileSync(journal!))).toMatchObject({ status: 0, stdout: "" });
  expect(statuses(out)).toEqual(["Completed", "Completed"]);
});

test("a journal that has to be kept is kept outside a failed data folder", async () => {
  const { host, run } = recordingPlace();
  block(host.dataDir);
  const { stdout } = await run(lines("s", 1) + UNKNOWN, ["--json"]);
  expect(readFileSync(JSON.parse(stdout).keptJournals[0], "utf8")).toContain(UNKNOWN);
});

test("with no folder at all, the agent runs and the loss is reported", async () => {
  const { host, out, tmp, run } = recordingPlace();
  for (const dir of [host.dataDir, out, tmp]) block(dir);
  const { status, stdout, stderr } = await run(lines("s", 1), ECHO);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "finished\n" });
  expect(stderr).toContain("some lines are lost");
});

// A limit on the size of files fails a write half way, as a full disk does.
test.skipIf(!existsSync("/bin/sh"))("when the journal fills up, the sessions are still saved", async () => {
  const { out, tmp, command, journals } = recordingPlace();
  const limited = ["/bin/sh", "-c", 'ulimit -f 200; exec "$@"', "sh"];
  const { child, done } = command(["record", "--out", out, ...ECHO], [], limited);
  const ids = Array.from({ length: 80 }, (_, index) => `s${index}`);
  const reply = "word ".repeat(400);
  child.stdin.end(ids.map((id) => jsonLines(...loopEvents(id, 1, { reply }))).join(""));
  const { status, stdout, stderr } = await done;
  expect({ status, stdout }).toEqual({ status: 0, stdout: "finished\n" });
  expect(stderr).toContain("Recording goes on without a journal");
  for (const id of ids) expect(loadSession(id, out).loops[0]?.messages).toHaveLength(2);
  expect([...journals(), ...filesIn(tmp), ...filesIn(out)]).toHaveLength(ids.length);
});
