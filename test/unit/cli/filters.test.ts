import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loopscope } from "../../support/cli.ts";
import { writeAgent } from "../../support/logs/agents.ts";
import { answer, call, log, result, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";

function library() {
  const home = scratchDir();
  const loop = (timestamp, gitBranch, words = "Fix the total") => [
    user(words, { timestamp, gitBranch }),
    answer("Should I push?", { timestamp, gitBranch }),
  ];
  writeAgent(home, "main", loop("2026-03-13T23:59:59Z", "main"), { cwd: "/gone/shop" });
  writeAgent(
    home,
    "cart",
    [
      ...loop("2026-03-14T00:00:00Z", "fix/maintenance"),
      ...loop("2026-03-14T23:59:59Z", "fix/maintenance", "Again"),
      { type: "pr-link", prNumber: 11, prUrl: "https://example.com/acme/shop/pull/11" },
      { type: "pr-link", prNumber: 12, prUrl: "https://example.com/acme/shop/pull/12" },
      { type: "cost-state", totalCostUSD: 1.5 },
    ],
    { cwd: "/elsewhere/.codex/worktrees/a1/shop" },
  );
  writeAgent(home, "ledger", loop("2026-04-01T00:00:00Z", "main"), { cwd: "/gone/ledger" });
  const run = (line: string) => loopscope(line.split(" "), { home, env: { TZ: "UTC" } });
  const ids = (line: string) => [
    ...new Set(
      run(`${line} --json`)
        .json()
        .map(({ key }) => key.split(":")[1]),
    ),
  ];
  return { run, ids };
}

test.each([
  ["list --project gone/shop", ["cart", "main"]],
  ["list --branch main --until 2026-03", ["main"]],
  ["list --since 2026-03-14 --until 2026-03-14", ["cart"]],
  ["inbox --older --branch fix", ["cart"]],
  ["search total --branch main project:shop", ["main"]],
  ["search total --since 2026-03-14 --until 2026-03-31", ["cart"]],
  ["search total branch:fix/maintenance pr:#12", ["cart"]],
  ["search pr:1", []],
  ["search pr:11", ["cart"]],
  ["list --project /gone/ledger/", ["ledger"]],
  [String.raw`list --project Gone\ledger`, ["ledger"]],
])("%s", (line, expected) => {
  expect(library().ids(line)).toEqual(expected);
});

test.each(["list --since soon", "search total --until 2026-02-30"])("%s is wrong usage", (line) => {
  expect(library().run(line)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("has to be a date"),
  });
});

test("list groups by repository, and names the branch, pull request and cost", () => {
  const { run } = library();
  expect(run("list --project shop").stdout).toMatch(/^\/gone\/shop\n.*fix\/maintenance #12\n.* main\n$/);
  expect(run("list --project shop --json").json()).toMatchObject([
    { repository: "/gone/shop", branch: "fix/maintenance", machine: null, costUsd: 1.5 },
    { repository: "/gone/shop", branch: "main", costUsd: null },
  ]);
});

test("show --loop gives only that loop", () => {
  const { run } = library();
  expect(run("show claude-code:cart --loop 1 --json").json().loops).toMatchObject([{ index: 0 }]);
  expect(run("show claude-code:cart --loop 2 --json").json().loops).toMatchObject([{ prompt: "Again" }]);
  expect(run("show claude-code:cart --loop 3")).toMatchObject({ status: 1, stdout: "" });
});

test("a range that ends before it begins is wrong usage, and a mistyped option is pointed out", () => {
  const { run } = library();
  expect(run("list --since 2026-03-15 --until 2026-03-10").status).toBe(2);
  expect(run("search total --limt 5").stderr).toContain("--limt is no option");
});

test("folders and files are found as people type them, and a tag takes in the sub-agents' work", () => {
  const home = realpathSync(scratchDir());
  const cwd = join(home, "my café".normalize("NFD"));
  const edit = call("e", "Edit", {
    file_path: join(cwd, "résumé.md".normalize("NFD")),
    old_string: "a",
    new_string: "b",
  });
  writeAgent(home, "main", [user("Go"), answer("Done.")], { cwd });
  writeLog(
    join(home, ".claude/projects/app/main/subagents/agent-a.jsonl"),
    ...log(user("Find the kiwi"), edit, result("e")).map((line) => ({
      ...line,
      cwd,
      sessionId: "main",
      isSidechain: true,
    })),
  );
  const run = (...args: string[]) => loopscope([...args, "--json"], { home }).json();
  run("tag", "claude-code:main", "--add", "billing");
  for (const args of [
    ["kiwi", "project:my café"],
    ["kiwi", "--project", "."],
    ["kiwi", "--tag", "#billing"],
    ["file:résumé.md", "tag:billing"],
    ["--limit=9", 'file:"~/my café/résumé.md"'],
  ])
    expect(run("search", ...args), args.join(" ")).toMatchObject([{ key: "claude-code:agent-a" }]);
});
