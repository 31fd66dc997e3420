import { existsSync, readFileSync, rmSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { startDisplay } from "../support/display.ts";
import { scratchDir } from "../support/scratch.ts";
import { makeCorpus, makeLargeSessions, type Manifest } from "./corpus/make-corpus.ts";
import { measureBesideCcusage } from "./measure/ccusage.ts";
import { measureCommandLine, measureCommandsOnLargeSessions } from "./measure/command-line.ts";
import { measureDatabase } from "./measure/database.ts";
import { measureFloors } from "./measure/floors.ts";
import { measureHugeSession } from "./measure/huge-session.ts";
import { measureLibrary } from "./measure/library.ts";
import { measureLiveBoard } from "./measure/live-board.ts";
import { measureMachines } from "./measure/machines.ts";
import { measurePush } from "./measure/push.ts";
import { measureRealLibrary } from "./measure/real-library.ts";
import { NO_PEER, runPeer } from "./measure/run-peer.ts";
import { measureUsageView } from "./measure/usage-view.ts";
import { measureLaunch } from "./measure/window-launch.ts";
import { measureLargeSessions, measureUse } from "./measure/window-use.ts";
import { table } from "./tools/results.ts";

const { values: options } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    scale: { type: "string", default: "1" },
    /** Makes the corpus of this source alone. The peers read all of a claude-code one. */
    source: { type: "string" },
    /** A folder with a manifest.json, or one to write the corpus to and keep. */
    corpus: { type: "string" },
    /** More folders that hold a .claude or a .codex, for the ccusage and real parts. They are only read. */
    library: { type: "string", multiple: true, default: [] },
    parts: { type: "string", default: "ccusage,peer,launch,use,usage,board,cli,real,large,database,push" },
  },
});
const parts = new Set(options.parts.split(","));

const root = scratchDir();
process.on("exit", () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
process.env.TMPDIR = root;
process.env.LOOPSCOPE_HOME = scratchDir();

const asTyped = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);
const dir = options.corpus ? asTyped(options.corpus) : scratchDir();
if (!existsSync(join(dir, "manifest.json")))
  await makeCorpus(dir, Number(options.seed), Number(options.scale), options.source);
const manifest: Manifest = JSON.parse(readFileSync(join(dir, "manifest.json"), "utf8"));

const libraries = options.library.map(asTyped);
if (parts.delete("ccusage")) for (const library of [dir, ...libraries]) measureBesideCcusage(library);
if (parts.delete("cli")) await measureCommandLine(dir, manifest);
if (parts.delete("push")) await measurePush(dir);
// The other parts need a display and the floors.
if (parts.size > 0) {
  const peer = parts.has("peer") ? runPeer(dir) : NO_PEER;
  using _display = await startDisplay();
  const floors = await measureFloors(dir, manifest);
  const home = parts.has("launch") ? await measureLaunch(dir, manifest, floors, peer) : scratchDir();
  if (parts.has("use")) await measureUse(dir, manifest, home, floors, peer);
  if (parts.has("usage")) await measureUsageView(dir, home);
  if (parts.has("board")) await measureLiveBoard(dir);
  if (parts.has("real")) for (const library of libraries) await measureRealLibrary(library, floors);
  if (parts.has("large")) {
    const large = await makeLargeSessions(scratchDir(), Number(options.seed));
    await measureLibrary(large);
    measureCommandsOnLargeSessions(large);
    await measureLargeSessions(large, floors);
  }

  if (parts.has("database")) await measureDatabase(Number(options.scale));
  if (parts.has("machines")) await measureMachines();
  if (parts.has("huge")) await measureHugeSession(scratchDir(), Number(options.seed), floors);
}

console.log(
  `${manifest.sessions} sessions, ${Math.round(manifest.bytes / 1e6)} MB; ${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB\n`,
);
console.log(table());
