import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../../electron/files/package-root.ts";
import { scratchDir, scratchEnv } from "../../support/scratch.ts";
import type { LargeSessions, Manifest } from "../corpus/make-corpus.ts";
import { medianOf, report } from "../tools/results.ts";
import type { Floors } from "./floors.ts";

function run(home: string, ...args: string[]) {
  const start = performance.now();
  const done = spawnSync(process.execPath, [join(PACKAGE_ROOT, "dist/node/bin.js"), ...args], {
    env: scratchEnv(home),
    maxBuffer: 2 ** 31,
  });
  const ms = performance.now() - start;
  assert.equal(done.status, 0, done.stderr.toString());
  return {
    ms,
    json: () => JSON.parse(done.stdout.toString()),
    includes: (text: string) => done.stdout.includes(text),
  };
}

export async function measureCommandLine(dir: string, manifest: Manifest, floors: Floors) {
  const list = (home: string) => {
    const listed = run(home, "list", "--dir", dir, "--json");
    const sessions = listed.json().filter((session) => !session.parentKey);
    const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);
    assert.equal(sessions.length, manifest.sessions);
    assert.equal(sum(sessions.map((session) => session.loopCount)), sum(Object.values(manifest.loops)));
    return listed.ms;
  };
  let home = "";
  report(
    "CLI: `list`, cold",
    await medianOf(3, () => list((home = scratchDir()))),
    "ms",
    floors.parseMs * 1.5,
    "claude-code-viewer 37 s (stated)",
  );
  report("CLI: `list`, warm", await medianOf(5, () => list(home)), "ms");

  const needles = Object.values(manifest.needles);
  const search = (index: number) => {
    const found = run(home, "search", needles[index]!.text, "--dir", dir, "--json");
    assert.deepEqual(
      found.json().map((hit) => hit.id),
      [needles[index]!.sessionId],
    );
    return found.ms;
  };
  report("CLI: `search`, rare word, no search index", await medianOf(needles.length, search), "ms");
  report(
    "CLI: `search`, every hit of a common word",
    run(home, "search", manifest.commonWord, "--dir", dir, "--json").ms,
    "ms",
  );

  for (const [size, { file, lastMessage }] of Object.entries({
    typical: manifest.typicalSession,
    "100 MB": manifest.bigSession,
  })) {
    for (const command of [["show"], ["export", "--format", "md"]]) {
      const printed = run(home, ...command, join(dir, file));
      assert(printed.includes(lastMessage));
      report(`CLI: \`${command[0]}\`, ${size} session`, printed.ms, "ms");
    }
  }
}

export function measureCommandsOnLargeSessions(large: LargeSessions) {
  for (const { name, dir, loops } of Object.values(large)) {
    const listed = run(scratchDir(), "list", "--dir", dir, "--json");
    assert.equal(listed.json()[0].loopCount, loops);
    report(`CLI: \`list\`, cold, ${name}`, listed.ms, "ms");
  }
  for (const { name, dir } of [large.crabtalk, large.pi, large.document]) {
    const home = scratchDir();
    const [{ key }] = run(home, "list", "--dir", dir, "--json").json();
    const edit = (command: string, ...args: string[]) =>
      run(home, command, key, ...args, "--dir", dir, "--json");
    const renamed = edit("rename", "Renamed");
    assert.equal(renamed.json().pending, false);
    report(`CLI: \`rename\`, ${name}`, renamed.ms, "ms");
    report(`CLI: \`compact\`, ${name}`, edit("compact").ms, "ms");
    report(`CLI: \`undo\` of it, ${name}`, edit("undo").ms, "ms");
    edit("undo");
  }
  const recorded = run(
    scratchDir(),
    "record",
    "--out",
    scratchDir(),
    "--json",
    "--",
    "cat",
    large.events.path,
  );
  assert.equal(recorded.json().sessions.length, 1);
  report("CLI: `record`, with journal and saving", large.events.bytes / 1000 / recorded.ms, "MB/s");
}
