import {
  appendFileSync,
  closeSync,
  cpSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GOLDEN, jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";
import * as claude from "../../support/logs/claude-code.ts";
import { CRAB_META, exchange } from "../../support/logs/crabtalk.ts";
import { piLog } from "../../support/logs/pi.ts";

const listing = (service) => () =>
  service.catalog
    .summaries()
    .map(({ key, loopCount }) => `${key} ${loopCount}`)
    .sort();

test("files that are added, grown, renamed, replaced and deleted show without being asked for", async () => {
  const dir = scratchDir();
  const service = await openService([dir], { watch: true });
  const path = writeLog(join(dir, "deep/er/crab_user_1.jsonl"), CRAB_META, ...exchange("One"));
  await expect.poll(listing(service), SOON).toEqual(["crabtalk:crab_user_1 1"]);

  const held = openSync(path, "a");
  writeSync(held, jsonLines(...exchange("Two")));
  await expect.poll(listing(service), SOON).toEqual(["crabtalk:crab_user_1 2"]);
  closeSync(held);

  const renamed = path.replace("_1", "_1_title");
  renameSync(path, renamed);
  await expect
    .poll(() => service.catalog.summaries().map((s) => [s.key, s.path]), SOON)
    .toEqual([["crabtalk:crab_user_1", renamed]]);

  renameSync(writeLog(join(scratchDir(), "next"), CRAB_META, ...exchange("Other")), renamed);
  await expect.poll(() => service.catalog.summaries()[0]?.firstPrompt, SOON).toBe("Other");

  rmSync(join(dir, "deep"), { recursive: true });
  await expect.poll(listing(service), SOON).toEqual([]);
  expect(await service.ask("changes", { since: 0 })).toMatchObject({
    sessions: [],
    removedKeys: expect.arrayContaining(["crabtalk:crab_user_1"]),
  });
});

test("a usual folder is followed when it appears after launch, vanishes, and comes back as another", async () => {
  const service = await openService(null, { watch: true });
  const dir = join(service.home, ".crabtalk/sessions");
  writeLog(join(dir, "crab_user_1.jsonl"), CRAB_META, ...exchange("One"));
  await expect.poll(listing(service), SOON).toEqual(["crabtalk:crab_user_1 1"]);

  renameSync(dir, `${dir}-unmounted`);
  await expect.poll(listing(service), SOON).toEqual([]);
  cpSync(`${dir}-unmounted`, dir, { recursive: true });
  await expect.poll(listing(service), SOON).toEqual(["crabtalk:crab_user_1 1"]);
  writeLog(join(dir, "crab_user_2.jsonl"), CRAB_META, ...exchange("Two"));
  await expect.poll(listing(service), SOON).toHaveLength(2);
});

test("a folder that is a link is followed too", async () => {
  const real = scratchDir();
  const link = join(scratchDir(), "link");
  symlinkSync(real, link);
  const service = await openService([link], { watch: true });
  await new Promise((resolve) => setTimeout(resolve, 300));
  writeLog(join(real, "crab_user_1.jsonl"), CRAB_META, ...exchange("One"));
  await expect.poll(listing(service), SOON).toEqual(["crabtalk:crab_user_1 1"]);
});

test("a session that is a folder grows by its step files", async () => {
  const dir = scratchDir();
  const session = join(dir, "crab_user_1");
  const service = await openService([dir], { watch: true });
  mkdirSync(session);
  cpSync(join(GOLDEN, "crabtalk/v0.0.21/sessions/crab_user_1"), session, { recursive: true });
  await expect.poll(listing(service), SOON).toEqual(["crabtalk:crab_user_1 1"]);
  writeLog(join(session, "step-000014"), { message: { role: "user", content: "More" } });
  await expect.poll(listing(service), SOON).toEqual(["crabtalk:crab_user_1 2"]);
  expect(service.catalog.problems()).toEqual([]);
});

test("a title in a side file outside the watched folder shows when it changes", async () => {
  const home = scratchDir();
  const id = "019d7d08-46c9-7f73-affe-4e6ca9852d56";
  const timestamp = "2026-04-11T14:53:07.000Z";
  writeLog(join(home, `.codex/sessions/2026/04/11/rollout-2026-04-11T14-53-07-${id}.jsonl`), {
    timestamp,
    type: "session_meta",
    payload: { id, timestamp, cwd: "/code" },
  });
  const service = await openService(null, { watch: true, home });
  expect(service.catalog.summaries()).toMatchObject([{ id, title: null }]);
  writeLog(join(home, ".codex/session_index.jsonl"), {
    id,
    thread_name: "Named in Codex",
    updated_at: timestamp,
  });
  await expect.poll(() => service.catalog.summaries()[0]?.title, SOON).toBe("Named in Codex");
});

test("a running loop raises an alert when it fails or asks, but not when it is cancelled or merely done", async () => {
  const dir = scratchDir();
  const endings = {
    failed: (log) => log.stop(100, "error", "529 overloaded"),
    asks: (log) => log.reply(100, "Done. Should I push it to main?"),
    brief: (log) => log.reply(5, "Done."),
    cancelled: (log) => log.stop(100, "aborted"),
  };
  const logs = Object.entries(endings).map(([id, end]) => {
    const log = piLog(id, Date.now() - 100_000);
    return { path: writeLog(join(dir, `${id}.jsonl`), log.header, log.prompt(0, id)), last: end(log) };
  });
  const service = await openService([dir], { watch: true });
  expect(service.catalog.summaries().map((session) => session.status)).toEqual(Array(4).fill("running"));

  for (const { path, last } of logs.toReversed()) appendFileSync(path, jsonLines(last));
  const alerts = () => service.events.flatMap((event) => (event.type === "alert" ? [event.alert] : []));
  await expect.poll(alerts, SOON).toEqual(
    expect.arrayContaining([
      { key: "pi:failed", loop: 0, title: "failed", message: "Retry: The provider was overloaded (529)" },
      { key: "pi:asks", loop: 0, title: "asks", message: "Answer: Should I push it to main?" },
    ]),
  );
  expect(alerts()).toHaveLength(2);
});

test("a project whose folder ends like one of SQLite's files is listed and followed", async () => {
  const dir = scratchDir();
  const write = (folder, id) =>
    writeLog(join(dir, folder, `${id}.jsonl`), piLog(id).header, piLog(id).prompt(0, "Hi"));
  write("trading-journal", "a");
  write("sqlite-wal", "b");
  const service = await openService([dir], { watch: true });
  expect(listing(service)()).toEqual(["pi:a 1", "pi:b 1"]);
  for (const id of ["c", "d"]) {
    write("trading-journal", id);
    await expect.poll(listing(service), SOON).toContain(`pi:${id} 1`);
  }
});

test("a side file whose event was missed is taken in when the folders are next gone through", async () => {
  const dir = scratchDir();
  writeLog(join(dir, "a.jsonl"), ...claude.log(claude.user("Hi")));
  const { catalog } = await openService([dir], { watch: true });
  writeLog(join(dir, "a/custom-title.json"), { customTitle: "New title" });
  await catalog.rescan();
  expect(catalog.summaries()).toMatchObject([{ title: "New title" }]);
});
