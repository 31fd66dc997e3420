import * as fc from "fast-check";
import { expect, test } from "vitest";
import { useSuggestions } from "../../../renderer/session/suggested-titles.ts";
import { arrange, type Order } from "../../../renderer/tree/arrange.ts";
import { type Filters, NO_FILTERS } from "../../../renderer/tree/filters.ts";
import { listRows } from "../../../renderer/tree/rows.ts";
import { WordFilter } from "../../../renderer/tree/word-filter.ts";
import type { LoopShape } from "../../../shared/model/loop.ts";
import type { SessionDetail, SessionSummary } from "../../../shared/model/session.ts";

type Sketch = Partial<SessionSummary> & { key: string; loops?: Partial<LoopShape>[] };

/** The tree with everything unfolded, a row a line, indented by level. */
function draw(sketches: Sketch[], filters: Partial<Filters> = {}, order: Partial<Order> = {}) {
  const sessions = new Map<string, SessionSummary>();
  const details = new Map<string, SessionDetail>();
  for (const { loops = [], ...facts } of sketches) {
    const shapes = loops.map((loop) => ({ status: "completed", letters: "pr", ...loop }));
    const statuses = shapes.map((shape) => shape.status);
    const session = {
      id: facts.key,
      source: "pi",
      updatedAt: 0,
      loopCount: loops.length,
      statuses,
      causes: [],
      ...facts,
    };
    sessions.set(facts.key, session as SessionSummary);
    details.set(facts.key, { loops: shapes } as SessionDetail);
  }
  const all = { ...NO_FILTERS, ...filters };
  const arrangement = arrange(
    sessions,
    all,
    { sort: "recency", grouping: "project", ...order },
    undefined,
    new WordFilter(),
  );
  const folds = {
    foldedGroups: [],
    foldedLoops: [],
    unfoldedRuns: [],
    unfoldedSessions: [...sessions.keys()],
  };
  return listRows(arrangement, details, folds, all).map((row) => {
    if (row.kind === "runs")
      return ` runs ${row.runs.sessions
        .map(({ key }) => key)
        .sort()
        .join()}`;
    const name =
      row.kind === "group" ? row.group.label : row.kind === "loop" ? `#${row.loop + 1}` : row.session.key;
    return " ".repeat(row.level - 1) + name;
  });
}

test("a sub-agent sits under the loop that started it, or else under its parent", () => {
  const rows = draw([
    { key: "main", loops: [{}, { childKeys: ["helper", "missing"] }, { childKeys: ["helper"] }] },
    { key: "helper", parentKey: "main" },
    { key: "unclaimed", parentKey: "main" },
  ]);
  expect(rows).toEqual(["pi", " main", "  #1", "  #2", "   helper", "  #3", "  unclaimed"]);
});

test("a group whose name is only an id says what the id is", () => {
  const agent = "ad5c634e-c43a-408c-b807-265a2b571c5d";
  expect(draw([{ key: "main", agent }])).toEqual([`Agent ${agent}`, " main"]);
});

test("every session shows exactly once, however its parents point", async () => {
  const parents = fc.array(fc.option(fc.nat(13), { nil: undefined }), { maxLength: 12 });
  await fc.assert(
    fc.property(parents, (links) => {
      const sketches = links.map((link, index) => ({
        key: `s${index}`,
        parentKey: link === undefined ? undefined : `s${link}`,
        loops: [{ childKeys: [`s${(index * 5) % 12}`] }],
      }));
      const shown = draw(sketches).flatMap((row) => /s\d+/.exec(row) ?? []);
      expect(shown.toSorted()).toEqual(sketches.map(({ key }) => key).toSorted());
    }),
    { seed: 1 },
  );
});

test("a long chain of continuations stays on one level", () => {
  const loops = Array.from({ length: 500 }, (_, index) => ({
    from: index > 0 ? { loop: index - 1, relation: "continuation" as const } : undefined,
  }));
  expect(draw([{ key: "a", loops }]).at(-1)).toBe("  #500");
});

test("a status filter keeps the loops with that status and the way to such sub-agents", () => {
  const sketches: Sketch[] = [
    { key: "main", loops: [{ status: "failed" }, {}, { childKeys: ["fine", "middle"] }] },
    { key: "fine", parentKey: "main", loops: [{}] },
    { key: "middle", parentKey: "main", loops: [{}] },
    { key: "deep", parentKey: "middle", loops: [{ status: "failed" }] },
  ];
  expect(draw(sketches, { statuses: ["failed"] })).toEqual([
    "pi",
    " main",
    "  #1",
    "  #3",
    "   middle",
    "    deep",
    "     #1",
  ]);
});

test("a sub-agent that alone matches the text comes to the top", () => {
  const sketches = [{ key: "main" }, { key: "helper", parentKey: "main", title: "Größe prüfen" }];
  expect(draw(sketches, { text: "PRÜFEN gro\u0308ß" })).toEqual(["pi", " helper"]);
});

test("projects with one name are told apart, and groups follow their first session", () => {
  const sketches = [
    { key: "a", repository: "/code/shop/api", updatedAt: 1, sizeBytes: 9 },
    { key: "b", repository: "C:\\blog\\api", updatedAt: 2, sizeBytes: 1 },
    { key: "c", agent: "crab", updatedAt: 3, sizeBytes: 5 },
  ];
  expect(draw(sketches)).toEqual(["crab", " c", "blog/api", " b", "shop/api", " a"]);
  expect(draw(sketches, {}, { sort: "size", grouping: "agent" })).toEqual(["pi", " a", " b", "crab", " c"]);
});

test("runs fold when their prompts differ only in numbers, ids and dates", () => {
  const runsAmong = (prompts: string[], last = {}) =>
    draw(
      prompts.map((firstPrompt, index) => ({
        key: `s${index}`,
        firstPrompt,
        repository: "/shop",
        loopCount: 1,
        ...(index === 2 && last),
      })),
    ).filter((line) => line.startsWith(" runs"));
  const reports = [
    "Report for Mon 3 May 2027",
    "Report for Tuesday, June 14",
    "Report for 2027-01-02T10:00Z",
  ];
  const cut = (id: string, end: string) =>
    `${`Review commit ${id} of the shop, and then say ${end}`.slice(0, 60)}…`;
  const hashes = ["1", "deadbeefcafe", "6f9619ff-8b86-d011-b42d-00c04fc964ff"];

  expect(runsAmong(reports)).toEqual([" runs s0,s1,s2"]);
  expect(runsAmong(hashes.map((id) => cut(id, "whether it is safe to ship")))).toEqual([" runs s0,s1,s2"]);
  expect(
    runsAmong(["what", "who", "why"].map((word) => cut("1", `${word} it was that broke the build`))),
  ).toEqual([]);
  for (const last of [
    { status: "running" },
    { loopCount: 2 },
    { repository: "/ledger" },
    { firstPrompt: "Report for me" },
  ])
    expect(runsAmong(reports, last)).toEqual([]);
});

test("a relative is grouped and filtered under its own name", () => {
  const sessions = [
    { key: "own", updatedAt: 3 },
    { key: "omp", updatedAt: 2, relative: "oh-my-pi" },
    { key: "claw", updatedAt: 1, relative: "OpenClaw", agent: "main" },
  ];
  const drawn = (filters = {}) => draw(sessions, filters, { grouping: "agent" }).map((line) => line.trim());
  expect(drawn()).toEqual(["pi", "own", "oh-my-pi", "omp", "OpenClaw · main", "claw"]);
  expect(drawn({ sources: ["pi"] })).toEqual(["pi", "own"]);
  expect(drawn({ sources: ["oh-my-pi"] })).toEqual(["oh-my-pi", "omp"]);
  expect(drawn({ text: "openclaw" })).toEqual(["OpenClaw · main", "claw"]);
});

test("the word filter's kept answers give way to other words and to a changed session", () => {
  const filter = new WordFilter();
  const session = { key: "pi:a", title: "Fix cart", branch: null, pullRequest: null } as SessionSummary;
  const [cart, vat] = [filter.testFor("cart"), filter.testFor("vat")];
  expect([cart(session), vat(session), filter.testFor("cart")(session)]).toEqual([true, false, true]);
  expect(vat({ ...session, title: "Add VAT" })).toBe(true);
});

test("the word filter finds an untitled session by the suggestion that its row shows", () => {
  const filter = new WordFilter();
  const facts = { key: "pi:untitled", title: null, firstPrompt: "go on", branch: null, pullRequest: null };
  const session = facts as SessionSummary;
  expect(filter.testFor("round")(session)).toBe(false);
  useSuggestions.setState({ [session.key]: { title: "Fix rounding", stage: "", firstPrompt: "go on" } });
  expect(filter.testFor("rounding")(session)).toBe(true);
  expect(filter.testFor("rounding")({ ...session, title: "Add VAT" })).toBe(false);
});

test("after any changes the tree is arranged as if for the first time", async () => {
  const change = fc.record({
    key: fc.constantFrom("a", "b", "c", "d", "e", "f"),
    repository: fc.constantFrom("/shop", "/ledger"),
    updatedAt: fc.nat(3).map((days) => days * 86_400_000),
    sizeBytes: fc.nat(3),
    archived: fc.boolean(),
  });
  const order = fc.record({
    sort: fc.constantFrom("recency", "size"),
    grouping: fc.constantFrom("project", "agent", "day"),
  });
  await fc.assert(
    fc.property(fc.array(fc.tuple(change, order), { minLength: 20, maxLength: 40 }), (steps) => {
      const sessions = new Map();
      for (const [facts, chosen] of steps) {
        sessions.set(facts.key, { source: "pi", statuses: [], causes: [], ...facts });
        const groupsOf = (all) => arrange(all, NO_FILTERS, chosen, undefined, new WordFilter()).groups;
        expect(groupsOf(sessions)).toEqual(groupsOf(structuredClone(sessions)));
      }
    }),
  );
});
