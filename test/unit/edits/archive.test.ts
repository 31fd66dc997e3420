import { appendFileSync, cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loopscope } from "../../support/cli.ts";
import { age, editingPlace, type Sample, SAMPLES } from "../../support/editing.ts";
import { writeAgent } from "../../support/logs/agents.ts";
import { answer, apiError, log, user } from "../../support/logs/claude-code.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

test.each(Object.keys(SAMPLES) as Sample[])(
  "a %s session keeps its tags and stays archived when it is copied over, renamed and compacted",
  async (sample) => {
    const place = editingPlace(sample);
    await using first = await place.launch();
    await first.call("archive", { keys: [first.key], archived: true });
    await first.call("tag", { changes: [{ key: first.key, add: ["ops"], remove: [] }] });
    expect(place.files()).toEqual(place.original);
    cpSync(place.path, join(place.home, "copy"), { recursive: true });
    rmSync(place.path, { recursive: true });
    renameSync(join(place.home, "copy"), place.path);
    age(place.path);

    await using second = await place.launch();
    await second.rename("Kept away");
    if (!(await second.state()).compactRefusal) await second.compact();
    await using third = await place.launch();
    expect(third.summary()).toMatchObject({ title: "Kept away", archived: true, tags: ["ops"] });
  },
);

test("sub-agents are archived with their parent, and the work of either brings both back", async () => {
  const home = scratchDir();
  const parent = writeAgent(home, "p", [user("Go"), apiError("API Error: 500")], { secsAgo: 60 });
  const child = writeLog(
    join(parent, "../p/subagents/agent-a.jsonl"),
    ...log(
      ...[user("Look"), answer("Seen.")].map((line) => ({
        ...line,
        sessionId: "p",
        agentId: "a",
        isSidechain: true,
        timestamp: new Date(Date.now() - 90_000).toISOString(),
      })),
    ),
  );
  const { ask, catalog } = await openService(null, { home });
  const archived = async () => (await ask("sessions", { archived: true })).sessions.map(({ key }) => key);
  const childKey = catalog.at(child)[0].key;

  expect(await ask("inbox", {})).toHaveLength(1);
  await ask("archive", { keys: ["claude-code:p"], archived: true });
  expect(await ask("inbox", {})).toEqual([]);
  expect(await ask("archive", { keys: [childKey], archived: false })).toEqual(["claude-code:p"]);
  expect(await archived()).toEqual([]);

  for (const [index, path] of [child, parent].entries()) {
    await ask("archive", { keys: ["claude-code:p"], archived: true });
    expect(await archived()).toHaveLength(2);
    const timestamp = new Date(Date.now() + index * 1000).toISOString();
    const ids = path === child ? { agentId: "a", isSidechain: true } : {};
    const [, , more] = log(user("Go"), answer("Gone."), {
      ...user("More"),
      sessionId: "p",
      timestamp,
      ...ids,
    });
    appendFileSync(path, jsonLines(more));
    await catalog.refresh(path);
    expect(await archived()).toEqual([]);
  }
});

test("the commands tag and archive, and list and search follow", { timeout: 60_000 }, () => {
  const home = scratchDir();
  for (const id of ["a", "b"]) writeAgent(home, id, [user(`Find the needle ${id}`), answer("Done.")]);
  const run = (...args: string[]) => loopscope([...args, "--json"], { home });
  const keys = (...args: string[]) => [
    ...new Set(
      run(...args)
        .json()
        .map(({ key }) => key),
    ),
  ];

  expect(run("tag", "a", "nothing", "--add", "lost").status).toBe(1);
  expect(run("tag", "a", "--add", " ").stderr).toContain("A tag cannot be empty");
  expect(keys("tag", "a", "b", "--add", "Bug fix", "--add", "todo")).toEqual([
    "claude-code:a",
    "claude-code:b",
  ]);
  run("tag", "b", "--remove", "bug FIX");
  expect(run("archive", "a").json()).toEqual([{ key: "claude-code:a" }]);
  expect(run("list").json()).toMatchObject([{ key: "claude-code:b", tags: ["todo"], archived: false }]);
  expect(run("list", "--archived", "--tag", "bug fix").json()).toMatchObject([
    { tags: ["Bug fix", "todo"], archived: true },
  ]);
  expect(keys("search", 'needle tag:"bug fix"')).toEqual(["claude-code:a"]);
  run("archive", "a", "--off");
  expect(keys("list")).toHaveLength(2);
});

test("a session that one call names twice gets both changes", async () => {
  await using app = await editingPlace().launch();
  await app.call("tag", { changes: ["a", "b"].map((tag) => ({ key: app.key, add: [tag], remove: [] })) });
  expect(app.summary().tags).toEqual(["a", "b"]);
});
