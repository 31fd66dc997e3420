import assert from "node:assert/strict";
import { basename } from "node:path";
import { homeWith, run, timeProgram } from "../tools/command.ts";
import { installPeer } from "../tools/install-peer.ts";
import { median, report, rounded } from "../tools/results.ts";

const RUNS = 5;

/** Started as its npm package starts it. It keeps no index. */
export function ccusage(home: string, command: "session" | "daily") {
  const program = installPeer("ccusage", "20.0.24", "src/cli.js");
  return timeProgram(home, program, command, "--offline", "--json");
}

/** Asks the same of ccusage and of Loopscope, by turns. */
export function measureBesideCcusage(library: string) {
  const { sessions, key, path } = firstLook(homeWith(library));
  const round = () => {
    const [listed, added] = [homeWith(library), homeWith(library)];
    const times = {
      session: ccusage(listed, "session"),
      "`list`, cold": run(listed, "list", "--json"),
      "`list`, warm": run(listed, "list", "--json"),
      "`list`, warm, as text": run(listed, "list"),
      daily: ccusage(added, "daily"),
      "`usage`, cold": run(added, "usage", "--json"),
      "`usage`, warm": run(added, "usage", "--json"),
      "`changes`, warm": run(added, "changes", key, "--json"),
      "`blame`, warm": run(added, "blame", path, "--json"),
    };
    assert(times.session.json().session.length > 0, `ccusage found no sessions in ${library}.`);
    for (const name of ["`list`, cold", "`list`, warm"]) assert.equal(times[name].json().length, sessions);
    assert(times["`list`, warm, as text"].includes(key));
    assert.equal(times["`usage`, warm"].json().total.tokens.output, times.daily.json().totals.outputTokens);
    assert.notEqual(times["`blame`, warm"].json().length, 0);
    return times;
  };
  const rounds = Array.from({ length: RUNS }, round);
  const msOf = (name: string) => median(rounds.map((times) => times[name].ms));
  for (const name of Object.keys(rounds[0]).filter((one) => one.startsWith("`"))) {
    const peerMs = msOf(name.startsWith("`list`") ? "session" : "daily");
    const what = `CLI: ${name}, ${basename(library)}, ${sessions} sessions`;
    report(
      what,
      msOf(name),
      "ms",
      name.endsWith("cold") ? peerMs : peerMs / 5,
      `ccusage ${rounded(peerMs)} ms`,
    );
  }
}

/** Brings the files into the system's cache, and finds the latest session of ordinary length that changed a file. */
function firstLook(home: string) {
  const listed = run(home, "list", "--json").json();
  for (const { key } of listed.filter(({ loopCount }) => loopCount < 100)) {
    const [file] = run(home, "changes", key, "--json").json().files;
    if (file) return { sessions: listed.length, key, path: file.path };
  }
  throw new Error("No session changed a file.");
}
