import { answer, call, result, user } from "../../support/logs/claude-code.ts";
import { expect, test } from "../harness/app.ts";
import { visibleMatch } from "../harness/visible-match.ts";
import { openLog } from "./open-log.ts";

const noise = "nothing to see\n".repeat(5000);
const outputs = { 700: `${noise}a Needle in the hay\n${noise}`, 1500: "another needle" };
const longSession = Array.from({ length: 3000 }, (_, n) => [
  user(`task ${n}`),
  call(`c${n}`),
  result(`c${n}`, outputs[n] ?? "done"),
  answer(`answer ${n}`),
]);

test("a session opens at its end and draws only what is near", async ({ launch }) => {
  const { page, history } = await openLog(launch, longSession);
  await expect(history.getByText("answer 2999")).toBeInViewport();
  expect(await history.locator("[data-row]").count()).toBeLessThan(80);
  await history.focus();
  await page.keyboard.press("Home");
  await expect(history.getByText("task 0", { exact: true })).toBeInViewport();
  await page.keyboard.press("End");
  await expect(history.getByText("answer 2999")).toBeInViewport();
});

test("scrolling up through rows not yet measured moves the text by exactly what was scrolled", async ({
  launch,
}) => {
  const { history } = await openLog(launch, longSession);
  await expect(history.getByText("answer 2999")).toBeInViewport();
  await history.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  /** The row at the top of the view, once every row has loaded and a whole frame has changed nothing. */
  const topRowAtRest = () =>
    history.evaluateHandle(async (element) => {
      const { x, y, width } = element.getBoundingClientRect();
      for (;;) {
        const before = element.innerHTML;
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
        const row = document.elementFromPoint(x + width / 2, y + 1).closest("[data-row]");
        if (row && before === element.innerHTML && !element.querySelector(".history-placeholder")) return row;
      }
    });
  let row = await topRowAtRest();
  const top = () => row.evaluate((element) => element.getBoundingClientRect().top);
  for (let turn = 0; turn < 20; turn++) {
    const before = await top();
    await history.evaluate((element) => element.scrollBy(0, -150));
    const next = await topRowAtRest();
    expect(await top()).toBe(before + 150);
    row = next;
  }
});

test("find reaches text that is not drawn, folded, hidden and deep in long output", async ({ launch }) => {
  const { page, history } = await openLog(launch, longSession);
  await page.getByRole("button", { name: "Tools", exact: true }).click();
  await page.keyboard.press("ControlOrMeta+F");
  const bar = page.getByRole("search", { name: "In this session" });
  await bar.getByRole("textbox").fill("needle");
  await expect(bar).toContainText("2 of 2");
  await expect.poll(() => visibleMatch(page)).toBe("needle");
  await page.keyboard.press("Enter");
  await expect(bar).toContainText("1 of 2");
  await expect.poll(() => visibleMatch(page)).toBe("Needle");

  await page.keyboard.type("s");
  await expect(bar).toContainText("No matches");
  await page.keyboard.press("Escape");
  await expect(history).toBeFocused();
});

test("a search hit opens at its item with the words marked", async ({ launch }) => {
  const { page, inspector } = await openLog(launch, longSession);
  await page.keyboard.press("ControlOrMeta+K");
  await page.getByRole("combobox").fill("hay");
  await page.getByRole("option", { name: /Needle/ }).click();
  await expect.poll(() => visibleMatch(page)).toBe("hay");
  await expect(inspector.getByRole("heading", { level: 2 })).toHaveText("Loop 701");
});

test("every match is counted, reached and in view, wherever in an item it lies", async ({ launch }) => {
  const lines = (count, marked, line = (n) => `common line ${n}`) =>
    Array.from({ length: count }, (_, n) => marked[n] ?? line(n)).join("\n");
  const used = (id, output, name = "Bash", input: object = { command: "make" }) => [
    call(id, name, input),
    result(id, output),
  ];
  const { page, history } = await openLog(
    launch,
    user("go"),
    used("a", lines(3000, { 119: "common zqa", 2999: "zqb" })),
    used("b", lines(60_000, { 5: "Thrice", 31_111: "common zqc tHrice", 59_990: "thRice" })),
    used(
      "c",
      lines(20_000, { 12_345: "zqd" }, (n) => `${n} ${"wrapped ".repeat(n % 40)}`),
    ),
    used(
      "d",
      lines(900, { 700: `   701\t${"wide ".repeat(400)}zqe` }, (n) => `${n + 1}\tcode`),
      "Read",
      {
        file_path: "/code/app/a.ts",
      },
    ),
    used("e", "thriCe", "Bash", { command: "echo thricE" }),
    used("f", "done", "Edit", { file_path: "a", old_string: "THRICE\nold", new_string: "THRICE\nnew" }),
    used("g", lines(5000, { 10: "left", 900: "right", 4000: "right LEFT", 4900: "left right" })),
    // Until its diff is made, the match lies below all the old lines.
    used("h", "done", "Edit", {
      file_path: "b",
      old_string: lines(90, {}),
      new_string: lines(90, { 1: "zqg" }),
    }),
    answer(`|${" head |".repeat(30)}\n|${"-|".repeat(30)}\n|${" cell |".repeat(29)} zqf |`),
  );
  for (const [query, seen] of [
    ["common zqc", "zqc"],
    ["zqa common", "zqa"],
    ["zqb", "zqb"],
    ["zqd", "zqd"],
    ["zqe", "zqe"],
    ["zqf", "zqf"],
    ["zqg", "zqg"],
    ["left right", "LEFT"],
  ]) {
    await page.keyboard.press("ControlOrMeta+K");
    await page.getByRole("combobox").fill(query);
    await page
      .getByRole("option", { name: new RegExp(query.split(" ")[0], "i") })
      .first()
      .click();
    await expect
      .configure({ soft: true })
      .poll(() => visibleMatch(page), query)
      .toBe(seen);
    if (query !== "zqg") continue;
    await expect(history.locator("[data-cursor] [data-side=added]")).toHaveCount(1);
    await expect.poll(() => visibleMatch(page)).toBe(seen);
  }

  await history.focus();
  await page.keyboard.press("Home");
  await page.keyboard.press("ControlOrMeta+F");
  const bar = page.getByRole("search", { name: "In this session" });
  await bar.getByRole("textbox").fill("thrice");
  const spellings = ["Thrice", "tHrice", "thRice", "thricE", "thriCe", "THRICE"];
  for (const [at, key] of [0, 1, 2, 3, 4, 5, 0, 5, 4, 3, 2].map((at, n) => [at, n < 6 ? "" : "Shift+"])) {
    await expect(bar).toContainText(`${Number(at) + 1} of 6`);
    await expect.poll(() => visibleMatch(page)).toBe(spellings[at]);
    await page.keyboard.press(`${key}Enter`);
  }
  await expect.poll(() => visibleMatch(page)).toBe("tHrice");
  await page.keyboard.press("Escape");
  await expect.poll(() => visibleMatch(page)).toBeNull();
  await expect(history.getByText("zqc")).toBeInViewport();
});

test("the find bar remembers its text, and moves nothing until it is asked to", async ({ launch }) => {
  const { page, history } = await openLog(launch, longSession);
  const field = page.getByRole("textbox", { name: "Find in session" });
  await history.focus();
  await page.keyboard.press("ControlOrMeta+F");
  await field.fill("another needle");
  await expect.poll(() => visibleMatch(page)).toBe("another needle");
  await page.keyboard.press("Escape");
  await page.keyboard.press("End");
  await page.keyboard.press("ControlOrMeta+F");
  await expect(field).toHaveValue("another needle");
  expect(await field.evaluate(({ selectionStart, selectionEnd }) => [selectionStart, selectionEnd])).toEqual([
    0, 14,
  ]);
  await expect(history.getByText("answer 2999")).toBeInViewport();
  await page.keyboard.press("Enter");
  await expect.poll(() => visibleMatch(page)).toBe("another needle");
});
