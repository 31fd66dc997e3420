import { join } from "node:path";
import { expect, test } from "vitest";
import { loopscope } from "../../support/cli.ts";
import { billed, billedLoop } from "../../support/logs/billed.ts";
import { log, user } from "../../support/logs/claude-code.ts";
import { vscodeChatLog } from "../../support/logs/vscode-chat.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";

const dir = scratchDir();
const title = { type: "custom-title", customTitle: '=HYPERLINK("x");\n=1' };
writeLog(
  join(dir, "a.jsonl"),
  ...log(billedLoop("a", 1, "2026-03-01T23:30:00Z"), billedLoop("b", 2, "2026-03-03T12:00:00Z"), title),
);
writeLog(join(dir, "b.jsonl"), ...log(billedLoop("c", 1, "2026-03-03T12:00:00Z", { model: "home-made" })));
const usage = (...args: string[]) => loopscope(["usage", "--dir", dir, ...args]);

test("the dates are those of the zone, and include their day", () => {
  const { stdout } = usage(
    "--json",
    "--tz",
    "Europe/Paris",
    "--since",
    "2026-03-02",
    "--until",
    "2026-03-02",
  );
  const tokens = { input: 1000, output: 200, cacheRead: 0, cacheWrite: 0 };
  expect(JSON.parse(stdout)).toMatchObject({
    rows: [{ day: "2026-03-02", tokens, costUsd: 0.01 }],
    total: { tokens },
    unpricedModels: [],
  });
});

test("in a spreadsheet a title stays text, and a missing price stays empty", () => {
  const { stdout, stderr } = usage("--csv", "--by", "session");
  expect(stdout.split("\n")).toEqual([
    "session,title,calls,input,output,cacheRead,cacheWrite,costUsd,costIsEstimate,unpricedModels,lacksInput",
    `claude-code:a,"'=HYPERLINK(""x""); =1",2,3000,600,0,0,0.030000,true,,false`,
    "claude-code:b,Task c,1,1000,200,0,0,,false,home-made,false",
    "",
  ]);
  expect(stderr).toMatch(/leaves out home-made.*settings\.json/);
});

test("the table marks an estimate, and a total that is not whole", () => {
  const { stdout } = usage("--by", "model");
  expect(stdout).toMatch(/^home-made .* no price\nTotal .* ~\$0\.03\+$/m);
  expect(usage("--by", "colour")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("day, week"),
  });
});

test("input that a log did not count is not shown as none", () => {
  const own = scratchDir();
  writeLog(join(own, "a.jsonl"), ...log(user("Go"), billed("a", { output_tokens: 7 })));
  const printed = (...args: string[]) => loopscope(["usage", "--dir", own, "--by", "source", ...args]).stdout;
  expect(printed()).toMatch(/^claude-code +1 +– +7 +– +– /m);
  expect(printed("--csv")).toContain("\nclaude-code,1,,7,,,");
});

test("a call without input asks for no price, since none would give its cost", () => {
  const own = scratchDir();
  const { lines } = vscodeChatLog("a").ask("One", { completionTokens: 500 }).end();
  writeLog(join(own, "chatSessions/a.jsonl"), ...lines);
  const { stdout, stderr } = loopscope(["usage", "--dir", own, "--by", "model"]);
  expect(stdout).toMatch(/^gpt-5 .* cost unknown$/m);
  expect(stdout).toContain("The log counts no input for some calls");
  expect(stderr).toBe("");
});

test("today is the zone's today", () => {
  const own = scratchDir();
  writeLog(join(own, "a.jsonl"), ...log(billedLoop("a", 1, new Date().toISOString())));
  // These are 25 hours apart, and so never on the same date.
  const args = [
    "usage",
    "--dir",
    own,
    "--tz",
    "Pacific/Kiritimati",
    "--since",
    "yesterday",
    "--until",
    "today",
    "--json",
  ];
  expect(loopscope(args, { env: { TZ: "Pacific/Pago_Pago" } }).json().total.calls).toBe(1);
});
