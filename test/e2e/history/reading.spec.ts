import {
  answer,
  apiError,
  assistant,
  call,
  compaction,
  image,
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
  user([text("fix the parser"), image]),
  thinking("Where is it?"),
  used("r", "Read", { file_path: "/code/app/parse.ts" }, "     1\tconst limit = 5;\n     2\t// later"),
  used("e", "Edit", { file_path: "/code/app/parse.ts", old_string: "keep\nold", new_string: "keep\nnew" }),
  used("b", "Bash", { command: "npm test" }, "Exit code 3\n\x1b[31mFAIL\x1b[0m parse", { is_error: true }),
  used("t", "TodoWrite", { todos: [{ content: "Rerun the tests", status: "in_progress" }] }),
  used("o", "Lookup", { query: { deep: { needle: "in a fold" } } }),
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
