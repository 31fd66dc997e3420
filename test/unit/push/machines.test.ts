import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { BIN } from "../../support/cli.ts";
import { billedLoop } from "../../support/logs/billed.ts";
import { scratchDir, scratchEnv } from "../../support/scratch.ts";
import { SOON } from "../../support/service.ts";
import { dataDirOf, writeSession, writeSettings } from "../machines/homes.ts";
import { openHub, realMachine } from "../machines/machines.ts";
import { openStore, run, totalOf } from "./pushing.ts";

test("a session on two machines is sent once by the one that pushes for both, through a lost connection", async () => {
  const [home, box, store] = [scratchDir(), realMachine("box"), await openStore()];
  writeSession(home, "both", billedLoop("a", 1));
  writeSession(box.home, "both", billedLoop("a", 1), billedLoop("b", 2));
  const relay = [process.execPath, join(import.meta.dirname, "../machines/cutting-relay.ts"), box.home];
  writeSettings(home, { machines: [{ name: "box", command: [...relay, ...box.setting.command] }] });
  function push(...more: string[]) {
    const child = spawn(process.execPath, [BIN, "push", "--otlp", store.url, ...more], {
      env: scratchEnv(home),
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    return child;
  }

  await once(push(), "close");
  expect(totalOf(store.spans)).toMatchObject({ calls: 1, cents: 1 });
  writeFileSync(join(box.home, "cut"), "request of finishedTraces");
  const watching = push("--machine", "box", "--watch");
  await vi.waitFor(() => expect(store.spans).toHaveLength(4), SOON);
  expect(totalOf(store.spans)).toMatchObject({ calls: 2, cents: 3 });
  expect(existsSync(join(box.home, "cut"))).toBe(false);
  watching.kill("SIGTERM");
  expect(await once(watching, "close")).toEqual([0, null]);
});

test("a push that loses its machine on the way fails in one message, and the next goes on", async () => {
  const [home, box, store] = [scratchDir(), realMachine("box"), await openStore()];
  for (const id of ["a", "b", "c"]) writeSession(box.home, id, billedLoop(id, 1));
  const relay = [process.execPath, join(import.meta.dirname, "../machines/cutting-relay.ts"), box.home];
  writeSettings(home, { machines: [{ name: "box", command: [...relay, ...box.setting.command] }] });
  const push = () => run(dataDirOf(home), "push", "--otlp", store.url, "--machine", "box");

  writeFileSync(join(box.home, "cut"), "request of traceSpans");
  const { status, said } = await push();
  expect([status, said.match(/box is out of reach/g).length]).toEqual([1, 1]);
  expect(await push()).toMatchObject({ status: 0, loops: 3 });
  expect(totalOf(store.spans)).toMatchObject({ calls: 3, cents: 3 });
});

test("a list of traces does not end early for a machine that has gone", async () => {
  const [home, box] = [scratchDir(), realMachine("box")];
  writeSettings(home, { machines: [box.setting] });
  const { ask, until } = openHub(home, { watch: false });
  await ask("finishedTraces", { machines: ["box"] });
  box.powerOff();
  await until("unreachable");
  const from = { key: "claude-code:a@box", trace: 0 };
  await expect(ask("finishedTraces", { machines: ["box"], from })).rejects.toThrow("out of reach");
});
