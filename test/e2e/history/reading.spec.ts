import { randomBytes } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";
import {
  answer,
  apiError,
  assistant,
  call,
  compaction,
  image,
  interrupt,
  result,
  text,
  user,
} from "../../support/logs/claude-code.ts";
import { expect, test } from "../harness/app.ts";
import { openLog } from "./open-log.ts";

const thinking = (words) => assistant({ type: "thinking", thinking: words });
const used = (id, name, input, output = "done", block = {}) => [
  call(id, name, input),
  result(id, output, block),
];
const busyLoop = [
  user([text("fix the parser"), screenshot(2, 2)]),
  thinking("Where is it?"),
  used("r", "Read", { file_path: "/code/app/parse.ts" }, "     1\tconst limit = 5;\n     2\t// later"),
  used("e", "Edit", { file_path: "/code/app/parse.ts", old_string: "keep\nold", new_string: "keep\nnew" }),
  used("b", "Bash", { command: "npm test" }, "Exit code 3\n\x1b[31mFAIL\x1b[0m parse", { is_error: true }),
  used("t", "TodoWrite", { todos: [{ content: "Rerun the tests", status: "in_progress" }] }),
  used("o", "Lookup", { query: { deep: { needle: "in a fold" } } }, "[]"),
  answer("It is **fixed**:\n\n```ts\nreturn limit;\n```"),
];

test("a finished loop is folded, and opened its tools look like what they are", async ({ launch }) => {
  const { history, step } = await openLog(launch, busyLoop);
  await expect(history.locator("strong")).toHaveText("fixed");
  await expect(history.locator("pre .hljs-keyword")).toHaveText("return");
  await expect(history.getByRole("img", { name: "Attached in the session" })).toHaveAttribute(
    "src",
    /^data:image\/png/,
  );
  await expect(history).not.toContainText("npm test");

  await step(/6 steps · 1 failed/).click();
  await step(/^Read parse.ts/).click();
  await expect(history.getByRole("group", { name: "File content" }).locator(".hljs-keyword")).toHaveText(
    "const",
  );
  await step(/^Edit/).click();
  await expect(history.locator("[data-side=removed]")).toHaveText(["-old"]);
  await expect(history.locator("[data-side=added]")).toHaveText(["+new"]);
  await step(/^Bash npm test exit 3/).click();
  await expect(history.locator(".ansi-red")).toHaveText("FAIL");
  await step(/^TodoWrite/).click();
  await expect(history.getByRole("listitem").getByRole("img", { name: "In progress" })).toBeVisible();
  await step(/^Lookup/).click();
  await history.getByText("deep: 1 field").click();
  await expect(history.getByText("needle: in a fold")).toBeVisible();
  await expect(history.getByText("[]", { exact: true })).toBeVisible();
});

test("everything can be done by keyboard", async ({ launch }) => {
  const { page, history, cursor, inspector, clipboard } = await openLog(
    launch,
    busyLoop,
    user("again"),
    apiError("API Error: 529"),
  );
  await expect(history).toContainText("overloaded");
  await history.focus();
  const pressFor = async (key, shown) => {
    await page.keyboard.press(key);
    await expect(cursor).toContainText(shown);
    await expect(cursor).toBeInViewport();
  };
  await pressFor("Home", "Loop 1");
  await expect(inspector.getByRole("heading", { level: 2 })).toHaveText("Loop 1");
  await pressFor("ArrowDown", "fix the parser");
  await pressFor("e", "FAIL");
  await expect(cursor).toBeFocused();
  await page.keyboard.press("c");
  await expect.poll(clipboard).toBe("npm test\n\nExit code 3\nFAIL parse");
  await page.keyboard.press("Tab");
  await expect(cursor.getByRole("button", { name: "Copy item" })).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(cursor.getByRole("button", { name: "Raw lines" })).toBeFocused();
  await pressFor("r", '"tool_use_id":"b"');
  await page.keyboard.press("ArrowLeft");
  await expect(cursor.getByRole("button", { name: /^Bash/ })).toHaveAttribute("aria-expanded", "false");
  await pressFor("e", "API Error: 529");
  await pressFor("Shift+P", "again");
  await pressFor("Shift+L", "Loop 2");

  await page.keyboard.press("Home");
  await expect(history).toContainText("Where is it?");
  await page.keyboard.press("Shift+H");
  await expect(history).not.toContainText("Where is it?");
  await page.keyboard.press("Shift+T");
  await expect(history).not.toContainText("parse.ts");
  await page.keyboard.press("Shift+T");
  await expect(history).toContainText("parse.ts");
  await page.keyboard.press("Shift+F");
  await expect(history).not.toContainText("parse.ts");
});

test("the working context and abandoned loops are marked", async ({ launch }) => {
  const { history } = await openLog(
    launch,
    [user("one"), answer("first", { uuid: "first" }), user("two"), answer("second")],
    [user("two, differently", { parentUuid: "first" }), answer("third"), compaction("So far: counting.")],
  );
  await expect(history).toContainText(
    /Loop 2.*abandoned.*two.*Loop 3.*The working context starts here.*So far: counting/,
  );
});

test("huge output is folded, and opens and copies whole", async ({ launch }) => {
  const output = Array.from({ length: 200_000 }, (_, line) => `line ${line}`).join("\n");
  const { history, step, clipboard } = await openLog(
    launch,
    user("go"),
    used("b", "Bash", { command: "seq" }, output),
  );
  await expect(history).toContainText("line 15");
  await expect(history).not.toContainText("line 16");
  await step("Show all").click();
  await step("Copy all").click();
  await expect.poll(async () => (await clipboard()) === output).toBe(true);
  const box = history.getByRole("group", { name: "Long text" });
  await expect(async () => {
    await box.press("End");
    await expect(box).toContainText("line 199999", { timeout: 2000 });
  }).toPass();
});

/** A PNG of grey noise, which takes about a byte for each pixel. */
function screenshot(width, height) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return [word(data.length), body, word(crc32(body))];
  };
  const rows = randomBytes((width + 1) * height).map((byte, at) => (at % (width + 1) === 0 ? 0 : byte));
  const data = Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    ...chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.of(8, 0, 0, 0, 0)])),
    ...chunk("IDAT", deflateSync(rows)),
    ...chunk("IEND", Buffer.of()),
  ]).toString("base64");
  return { ...image, source: { ...image.source, data } };
}

test("screenshots, reviews, reports, plans and paths are drawn to be read", async ({ launch }) => {
  const review = {
    findings: [
      {
        title: "[P1] Close the `socket`",
        body: "It leaks.",
        code_location: { absolute_file_path: "/code/app/net.ts", line_range: { start: 4, end: 9 } },
      },
    ],
    overall_correctness: "patch is incorrect",
    overall_explanation: "One leak.",
  };
  const path = `/code/app/${"deeply/nested/".repeat(20)}wanted.ts`;
  const { page, history, inspector, step } = await openLog(
    launch,
    [user([text("tall"), screenshot(400, 1840)]), user([text("large"), screenshot(1600, 1000)])],
    user([text("redacted"), { ...image, source: { ...image.source, data: "REDACTED" } }]),
    answer(JSON.stringify(review, null, 2)),
    user("<task-notification><summary>Done</summary><result>All **green**</result></task-notification>"),
    used("s", "Shot", {}, [screenshot(1600, 1000)]),
    used("b", "Bash", { command: "cd /code/app && CI=1 cargo test" }),
    used("t", "Read", { file_path: "/code/app/top.ts" }),
    used("r", "Read", { file_path: path }),
    call("p", "ExitPlanMode", { plan: `# The plan\n\n${"A step.\n\n".repeat(1000)}The **last** step.` }),
    interrupt,
  );
  await page.setViewportSize({ width: 1300, height: 2200 });
  const check = expect.configure({ soft: true });
  await check(history.locator("strong", { hasText: "last" })).toBeAttached();
  await step(/^ExitPlanMode/).click();
  await check(history.locator(".message-reply")).toHaveText(
    /^AgentPatch is incorrect\s*One leak\.\s*\[P1\] Close the socket\s*net\.ts:4-9\s*It leaks\.$/,
  );
  await check(history.locator("strong", { hasText: "green" })).toBeVisible();
  await check(step(/^Read/).getByText("/wanted.ts", { exact: true })).toBeInViewport({ ratio: 0.99 });
  const [name, file] = await Promise.all(
    ["Read", "top.ts"].map((words) =>
      step(/top\.ts/)
        .getByText(words)
        .boundingBox(),
    ),
  );
  check(Math.abs(name.y - file.y), "a file in no folder stands level with its tool").toBeLessThan(3);
  await check(history.getByText("The log’s copy of this image is damaged.")).toBeVisible();
  await check(inspector.getByRole("toolbar", { name: "Steps" })).toContainText(
    /Bashcargo test.*read wanted\.ts/,
  );

  const prompt = history.locator("[data-row]", { hasText: "tall" });
  await prompt.hover();
  const buttons = await prompt.locator(".row-actions").boundingBox();
  check(buttons.y).toBeGreaterThanOrEqual((await prompt.boundingBox()).y);

  await check(step(/^Shot/).getByRole("img", { name: "Has an image" })).toBeVisible();
  await step(/^Shot/).click();
  const thumbnails = history.getByRole("button", { name: "Enlarge the image" });
  await expect(thumbnails).toHaveCount(3);
  for (const [index, width] of [400, 1600, 1600].entries()) {
    await expect.poll(async () => (await thumbnails.nth(index).boundingBox()).width).toBeGreaterThan(250);
    await thumbnails.nth(index).click();
    await page.getByRole("button", { name: "Actual size" }).click();
    await expect(page.getByRole("dialog").locator("img")).toHaveJSProperty("width", width);
    await page.keyboard.press("Escape");
  }

  await page.keyboard.press("ControlOrMeta+F");
  for (const phrase of ["incorrect One leak", "socket net.ts:4-9", "All green", "The last step"]) {
    await page.getByRole("textbox", { name: "Find in session" }).fill(phrase);
    await expect(page.locator(".history-find-count"), phrase).toHaveText("1 of 1");
  }
});
