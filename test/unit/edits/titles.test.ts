import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { editingPlace } from "../../support/editing.ts";
import * as claude from "../../support/logs/claude-code.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";

const { user, answer, call, result } = claude;
const TOKEN = ["ghp", "R8kQ2mZx7VbN4cLp9TfW3yHs6JdA1gEu5KoX"].join("_");
const REVIEW = "Review the code changes against the base branch 'main'. Report what you find.";
const shell = (command) => [call("t1", "Bash", { command }), result("t1")];
const thought = (thinking) => claude.assistant({ type: "thinking", thinking });
const written = (file_path, content, id = "w1") => [call(id, "Write", { file_path, content }), result(id)];
const LINK = "https://example.com/acme/app";
const viewed = (number, output) => [
  call("i1", "Bash", { command: `gh issue view ${number}` }),
  result("i1", output),
];
const commit = (subject, id = "c1") => [
  call(id, "Bash", { command: `git commit -m '${subject}'` }),
  result(id, `[main 1a2b3c4] ${subject}\n 1 file changed`),
];

function write(dir, id, lines, fields = {}) {
  const log = claude.log(...lines).map((line) => ({ ...line, sessionId: id, ...fields }));
  writeFileSync(join(dir, `${id}.jsonl`), jsonLines(...log));
}

async function titleOf(lines, fields = {}, lastWords = "Done.") {
  const dir = scratchDir();
  write(dir, "one", [...lines, answer(lastWords)], fields);
  return (await openService([dir])).ask("suggestTitle", { key: "claude-code:one" });
}

test.each([
  [
    "Stop linting src/**/*.ts in the nightly build",
    [user("Stop linting src/**/*.ts in the **nightly** build")],
  ],
  [
    "Cache parsed templates",
    [user("Implement the following plan:\n\n# Plan: Cache parsed templates\n\nFirst…")],
  ],
  ["Wait for the nightly deploy", [user("Wait for the nightly deploy")]],
  ["Retry uploads", [user("go on"), call("t1", "ExitPlanMode", { plan: "# Retry uploads\n1. Wait" })]],
  ["Add dark mode", [user("ship it"), shell(`gh pr create --title "Add dark mode" --body "Long"`)]],
  ["Add a night mode", [user("ship it"), shell(`gh pr create --title "[codex] Add a night mode"`)]],
  ["Thoughts on discussion #7", [user(`thoughts on ${LINK}/discussions/7#comment-1`)]],
  [
    "Pin the release toolchain",
    [
      user("why did this fail https://github.com/acme/app/actions/runs/1"),
      commit("Pin the release toolchain"),
    ],
  ],
  ["Review actions for approval", [user("The following is the Codex agent history of a deploy. Assess it.")]],
  ["Add a sync command", [user("ship it"), shell('gh pr create -t "Add a \\`sync\\` command"')]],
  ['Drop the "beta" badge', [user("commit"), shell(String.raw`git commit -qam "Drop the \"beta\" badge"`)]],
  ["auth: renew tokens", [user("fix this"), commit("auth: renew tokens")]],
  ["Wrap long invoice lines", [user("Make the invoice lines nicer"), commit("Wrap long invoice lines")]],
  [
    "Why do uploads stall on slow links?",
    [
      user("why do uploads stall on slow links?"),
      commit("chore: bump version to 2.1"),
      commit("Tidy the footer", "c2"),
    ],
  ],
  ["Cache the tax tables", [user("Checkout got slower last month, can you cache the tax tables?")]],
  ["Add CSV export to the ledger", [user("Following the guide in the wiki, add CSV export to the ledger")]],
  ["The avatar doesn't load in Safari", [user("We shipped on Friday. The avatar doesn't load in Safari.")]],
  [
    "Rename the billing queue",
    [user("<system_instruction>\nWork in the oslo folder.\n</system_instruction>\nrename the billing queue")],
  ],
  [
    "Implement plan: gift cards",
    [user("/team:implement-plan plans/2031-04-02-gift-cards.md"), commit("Add gift table")],
  ],
  [
    "Change cart.ts",
    [user("Error: src/cart.ts:12:3: total = 0 is never read"), written("/code/app/cart.ts", "")],
  ],
  [
    "Fix error: Cannot find module 'tax-tables'",
    [user("$ npm start\nError: Cannot find module 'tax-tables'\n  at load (cart.js:3:1)")],
  ],
  ["In billing, what happens when a card expires?", [user("in billing, what happens when a card expires?")]],
  [
    "Embed the invoice fonts",
    [user("the printouts look different on each till in the shop we should embed the invoice fonts")],
  ],
  [
    "Explain why refunds round down",
    [user("You are the ledger agent. Your task is to explain why refunds round down.")],
  ],
  [
    "Harden the coupon parser",
    [user("You are the shop agent. You harden the coupon parser. Do not touch billing.")],
  ],
  [
    "Index the order table",
    [user(JSON.stringify({ type: "task_assignment", taskId: "3", subject: "Index the order table" }))],
  ],
  ["Implement plan: gift cards", [user("/implement_plan specs/004-gift-cards/plan.md")]],
  ["Implement gift-cards.md", [user("Implement plans/2031-04-02-gift-cards.md")]],
  [
    "Rename the receipt printer queue",
    [
      user(
        "Rename the receipt printer queue to check if every northern till and every southern kiosk still prints daily totals",
      ),
    ],
  ],
  // The agent's first thought restates a prompt that makes no title.
  [
    "Hide sold-out sizes on the product page",
    [
      user("those greyed sizes on the product page, nobody needs them"),
      thought("The user wants me to:\n1. Hide sold-out sizes on the product page\n2. Run the tests"),
    ],
  ],
  [
    "Fix a timeout error in the payment webhook",
    [
      user("{ status: 504 }"),
      thought("The user is getting a timeout error in their payment webhook. Let me look."),
    ],
  ],
  [
    "Coupons are applied twice at checkout",
    [
      user("look at this"),
      thought("The user is reporting a bug where coupons are applied twice at checkout."),
    ],
  ],
  // A document about the work names it, and another does not.
  [
    "Gift Card Refunds",
    [
      user("/brainstorm"),
      written("/code/app/docs/plans/refunds.md", "# Gift Card Refunds Implementation Plan\nSteps"),
      commit("Add a refund column"),
    ],
  ],
  [
    "Add a refund column",
    [
      user("/brainstorm"),
      written("/code/app/README.md", "# The Corner Shop\n"),
      commit("Add a refund column"),
    ],
  ],
  // A request that only points elsewhere is named by what it points at.
  [
    "Refunds skip the tax line",
    [user(`Implement this:\n${LINK}/issues/6`), viewed(6, "title:\tRefunds skip the tax line\nstate:\tOPEN")],
  ],
  [
    'Refunds of "gift" orders fail',
    [user("fix #6"), viewed(6, JSON.stringify({ title: 'Refunds of "gift" orders fail' }))],
  ],
  [
    "Implement issue #6",
    [
      user(`Implement the following issue:\n${LINK}/issues/6`),
      viewed(61, "title:\tRefunds skip the tax line"),
    ],
  ],
  ["Address all unresolved comments: PR #8", [user(`Address all unresolved comments:\n${LINK}/pull/8`)]],
  ["Is it valid? (#4)", [user(`is it valid? [${LINK}/issues/4](${LINK}/issues/4)`)]],
  ["Sort the rows in cart.ts by price", [user("Sort the rows in [cart.ts](src/shop/cart.ts) by price")]],
  [
    "/ship and /undo commands",
    [user("Implement the following plan:\n\n# Plan: `/ship` and `/undo` commands")],
  ],
  // Housekeeping before the work does not name it.
  [
    "Why are invoice numbers skipped?",
    [
      user("ok, let's get back to main"),
      answer("On main."),
      user("yes"),
      answer("Pulled."),
      user("why are invoice numbers skipped?"),
    ],
  ],
  [
    "Round refunds to whole cents",
    [
      user("/status"),
      answer("Clean."),
      user("{ refund: 3.3333 }"),
      thought("The user wants to round refunds to whole cents and wants tests."),
    ],
  ],
  ["Switch to the billing branch", [user("switch to the billing branch")]],
  [
    "Speed up cold starts",
    [
      user("look at this"),
      claude.system("away_summary", { content: "Goal: speed up cold starts. Next: profile." }),
    ],
  ],
  ["Review PR #12", [user("can you review https://example.com/acme/app/pull/12")]],
  [
    "Move the invoices and receipts to the billing service",
    [
      user(
        "Move the invoices and receipts to the billing service and update every caller that reads them from the old tables",
      ),
    ],
  ],
  // A later task's commit or plan does not name the session, and the first task's does.
  [
    "Check the mail relay for open ports",
    [
      user("check the mail relay for open ports"),
      answer("None are open."),
      user("The footer logo looks blurry on retina screens"),
      commit("Sharpen the logo in mail footers"),
    ],
  ],
  [
    "Index orders by customer",
    [
      user("/tune"),
      answer("Ready."),
      user("yes"),
      commit("Index orders by customer"),
      user("The footer logo looks blurry on retina screens"),
      user("Could the header banner use vector artwork too?"),
      call("t1", "ExitPlanMode", { plan: "# Vector artwork\n1. Draw" }),
    ],
  ],
  [
    "Move the gift card tables to the ledger",
    [
      user("Move the gift card tables to the ledger"),
      ...["Rename the gift card column", "Copy the rows", "Drop the old index"].flatMap((subject, at) =>
        commit(subject, `c${at}`),
      ),
    ],
  ],
  ["Prune stale carts", [user("# Nightly Agent Instructions\nPick a task."), commit("Prune stale carts")]],
  ["Review PR #7", [user("/team:review https://example.com/acme/app/pull/7/files")]],
  ["Build step 4", [user("/status"), answer("Ready."), user("/build-step 4")]],
  [
    "Add a settings dialog where people can type the mail host, relay number and sender name",
    [
      user(
        "add a settings dialog where people can type the mail host, relay number and sender name of their own shop",
      ),
    ],
  ],
  [
    "Rename the billing queue in the staging and production manifests of both regions",
    [user("Rename the billing queue in the staging and production manifests of\nboth regions")],
  ],
  [
    "Does the cache survive a restart?",
    [user("We moved to the new host last week, does the cache survive a restart?")],
  ],
  [
    "Check if the discount codes and the loyalty points of returning customers are sent to the till",
    [user("check if the discount codes and the loyalty points of returning customers are sent to the till")],
  ],
  ["Ask pricing-expert about tiers", [user('ask @"pricing-expert (agent)" about tiers')]],
  [
    "Remove the weekend limit on refunds",
    [
      user("right now refunds have a weekend limit, let's drop this"),
      answer("I'll help you remove the weekend limit on refunds. Let me read the code."),
    ],
  ],
  [
    "Simplify the coupon parser",
    [
      user("look at this"),
      claude.system("away_summary", { content: "We're simplifying the coupon parser; tests are next." }),
    ],
  ],
  // A recap that only says where things stand, or gives a bare label, does not name the work.
  ...["Ticket 12 (gift card refunds) is finished and pushed.", "Ticket 12."].map((content) => [
    "Refund gift cards to their balance",
    [
      user("/next-ticket"),
      commit("Refund gift cards to their balance"),
      claude.system("away_summary", { content }),
    ],
  ]),
  // A second pull request follows up on the first, however well it echoes the prompt.
  [
    "Refund gift cards to their balance",
    [
      user("/ticket refunds, see the checklist"),
      shell(`gh pr create -t "Refund gift cards to their balance"`),
      call("t2", "Bash", { command: `gh pr create -t "Tick off the refunds checklist"` }),
      result("t2"),
    ],
  ],
  [
    "I am unable to pair the receipt printer",
    [
      user("I am unable to pair the receipt printer"),
      answer("Let me investigate the receipt printer driver. Pair mode may be off."),
    ],
  ],
  [
    "Add a coupon field for staff discounts",
    [
      user("add a field for the coupon"),
      thought("The user wants to add a coupon field for staff discounts."),
      answer("Staff get their own."),
    ],
  ],
])("a session is titled %j", async (title, lines) => {
  expect(await titleOf(lines)).toBe(title);
});

test("the heading of the agent's report names a session that begins with a pasted log", async () => {
  const report = "## Stock Cache Eviction Audit Complete\n\nTwo keys never expire.";
  expect(await titleOf([user("[stock] 09:14 stale hit")], {}, report)).toBe("Stock Cache Eviction Audit");
});

test("a plan's file, whose name is made up, does not tell sessions apart", async () => {
  const dir = scratchDir();
  const plan = written("/home/me/.claude/plans/quiet-green-otter.md", "Steps");
  for (const id of "ab")
    write(dir, id, [
      user("Prune stale carts"),
      plan,
      written("/code/app/cart.ts", "", "w2"),
      answer("Done."),
    ]);
  const { ask } = await openService([dir]);
  await ask("suggestTitle", { key: "claude-code:a" });
  expect(await ask("suggestTitle", { key: "claude-code:b" })).toBe("Prune stale carts (cart.ts)");
});

test("sessions that begin alike are told apart by what came of them", async () => {
  const dir = scratchDir();
  const subjects = { a: "Prune stale carts", b: "Retry failed refunds" };
  for (const [id, subject] of Object.entries(subjects))
    write(dir, id, [user("Implement the topmost backlog item"), commit(subject), answer("Done.")]);
  const { ask } = await openService([dir]);
  expect(await ask("suggestTitle", { key: "claude-code:a" })).toBe("Implement the topmost backlog item");
  expect(await ask("suggestTitle", { key: "claude-code:b" })).toBe(subjects.b);
});

test("a branch's name stands in for a prompt that only sets the scene", async () => {
  const gitBranch = "feature/app-12-skip-hooks-while-rebasing";
  expect(await titleOf([user("I just got this during a rebase:")], { gitBranch })).toBe(
    "Skip hooks while rebasing",
  );
  expect(await titleOf([user("/next-ticket")], { gitBranch }, "Took the next ticket.")).toBe(
    "Skip hooks while rebasing",
  );
  expect(await titleOf([user("fix tests")], { gitBranch: "dark-mode" })).toBe("Fix tests (dark-mode)");
  expect(await titleOf([user("I got this feedback:\nRename the flag.")], { gitBranch: "dark-mode" })).toBe(
    "Address review feedback (dark-mode)",
  );
});

test("reviews are named after their branch, and differ only within a repository", async () => {
  const dir = scratchDir();
  const places = { a: ["fix/login"], b: ["fix/cache"], c: ["fix/login"], d: ["fix/login", "/code/other"] };
  for (const [id, [gitBranch, cwd = "/code/app"]] of Object.entries(places))
    write(dir, id, [user(REVIEW), answer("Fine.")], { gitBranch, cwd });
  const { ask } = await openService([dir]);
  const titles = [];
  for (const id of "abcda") titles.push(await ask("suggestTitle", { key: `claude-code:${id}` }));
  const login = "Review fix/login";
  expect(titles).toEqual([
    login,
    "Review fix/cache",
    expect.stringMatching(/^Review fix\/login \(\d+ \w+\)$/),
    login,
    login,
  ]);
});

test.each([
  [[user(`Rotate the deploy key with ${TOKEN} today`)]],
  [[user(TOKEN)]],
  [[user("<setup>DB_PASSWORD=R8kQ2mZx7VbN4cLp </setup>\nTry logging in with R8kQ2mZx7VbN4cLp")]],
  [[user("commit"), commit(`Use ${TOKEN} for releases`)]],
  [[user("Try logging in with R8kQ2mZx7VbN4cLp"), shell("DB_PASSWORD=R8kQ2mZx7VbN4cLp ./login")]],
])("no part of a secret gets into a title (%#)", async (lines) => {
  expect(await titleOf(lines)).not.toMatch(/R8kQ|ghp_|masked/);
});

test("a good suggestion stays as its session grows, a poor one improves, and neither becomes the title", async () => {
  const dir = scratchDir();
  const starts = { good: user("Add retries to the uploader"), poor: user("fix this") };
  for (const [id, start] of Object.entries(starts)) write(dir, id, [start, answer("Yes.")]);
  const { ask, catalog } = await openService([dir]);
  const titles = () =>
    Promise.all(Object.keys(starts).map((id) => ask("suggestTitle", { key: `claude-code:${id}` })));
  expect(await titles()).toEqual(["Add retries to the uploader", "Fix this"]);
  const more = [answer("Yes."), user("go"), shell(`gh pr create -t "Back off on 503"`), answer("Opened.")];
  for (const [id, start] of Object.entries(starts)) write(dir, id, [start, ...more]);
  await catalog.rescan();
  expect(await titles()).toEqual(["Add retries to the uploader", "Back off on 503"]);
  expect(catalog.summaries().map(({ title }) => title)).toEqual([null, null]);
});

test("a huge log is read for its title only when the person asks", async () => {
  const dir = scratchDir();
  write(dir, "big", [user("fix this"), commit("Back off on 503"), answer("Done.")]);
  appendFileSync(
    join(dir, "big.jsonl"),
    jsonLines({ type: "padding", text: "x".repeat(1_000_000) }).repeat(21),
  );
  const { ask } = await openService([dir]);
  expect(await ask("suggestTitle", { key: "claude-code:big", inBackground: true })).toBe("Fix this");
  expect(await ask("suggestTitle", { key: "claude-code:big" })).toBe("Back off on 503");
});

async function withSummariser(script, lines: unknown[] = [user(`Fix the login form with ${TOKEN}`)]) {
  const place = editingPlace("claude-code");
  write(place.dir, "session", [...lines, answer("Fixed.")]);
  const [program, seen] = [join(place.home, "summariser.cjs"), join(place.home, "seen")];
  writeFileSync(
    program,
    `const fs = require("fs"); fs.writeFileSync(process.argv[2], fs.readFileSync(0)); ${script}`,
  );
  const app = await openService([place.dir]);
  await app.ask("changeSettings", { summariser: `"${process.execPath}" "${program}" "${seen}"` });
  return { ...app, seen, key: "claude-code:session" };
}

test("the summariser reads no secret, and its answer is trimmed to the title", async () => {
  const { ask, key, seen } = await withSummariser(
    `console.log('Here is one:\\n\\n"Repair the login form"\\n\\nEnjoy!')`,
  );
  expect(await ask("draftTitle", { key })).toBe("Repair the login form");
  expect(readFileSync(seen, "utf8")).toContain("User: Fix the login form with [masked]");
});

test("nor does it read a secret that only a distant step names, even one cut by the clues' end", async () => {
  const password = "R8kQ2mZx7VbN4cLp";
  const { ask, key, seen } = await withSummariser(`console.log("Log in")`, [
    user(`Try logging in with ${password}`),
    answer(`${"word ".repeat(798)}${password}`),
    ...Array.from({ length: 12 }, (_, step) => [user(`Take step ${step}`), answer("Taken.")]).flat(),
    user("Read the settings"),
    call("t1", "Read", { file_path: "/code/app/.env" }),
    result("t1", `DB_PASSWORD=${password}`),
  ]);
  await ask("draftTitle", { key });
  expect(readFileSync(seen, "utf8")).toContain("User: Try logging in with [masked]");
  expect(readFileSync(seen, "utf8")).not.toContain("R8kQ");
});

test("a summariser's title can be cancelled", async () => {
  const { ask, key, seen } = await withSummariser("setTimeout(() => {}, 60_000)");
  const refused = expect(ask("draftTitle", { key, draftId: "one" })).rejects.toThrow("cancelled");
  await expect.poll(() => existsSync(seen), SOON).toBe(true);
  await ask("cancelDraft", { draftId: "one" });
  await refused;
});
