import { ACTIVE_CHARACTER, HOSTILE_TEXT, SVG_IMAGE } from "../../support/hostile-text.ts";
import { answer, apiError, assistant, call, result, text, user } from "../../support/logs/claude-code.ts";
import { expect, test } from "../harness/app.ts";
import { spyOn } from "../harness/spy.ts";
import { openLog } from "./open-log.ts";

const ACTIVE_ELEMENTS = "script, iframe, img, svg:not(.lucide), a:not([href^='https://'])";

test("hostile text in any field stays text", async ({ launch }) => {
  const { app, page, history, inspector, cursor } = await openLog(
    launch,
    user([text(HOSTILE_TEXT), SVG_IMAGE]),
    assistant({ type: "thinking", thinking: HOSTILE_TEXT }),
    [call("a", "Bash", { command: HOSTILE_TEXT }), result("a", HOSTILE_TEXT)],
    call("b", "Edit", { file_path: HOSTILE_TEXT, old_string: "", new_string: HOSTILE_TEXT }),
    call("c", "\u202e<img src=x>", { ["\u202ekey"]: HOSTILE_TEXT }),
    assistant(text(HOSTILE_TEXT)),
    apiError("\x1b[2J\u202e <img src=x>"),
  );
  const opened = await spyOn(app, "shell.openExternal");
  await expect(inspector).toContainText("The model call failed");
  await history.focus();
  await page.keyboard.press("Home");
  for (const shown of ["is not shown", "steps", "beacon", "linked", "+<script>", "key: ", "beacon"]) {
    await page.keyboard.press("ArrowDown");
    await expect(cursor).toContainText(/\w/);
    await page.keyboard.press("ArrowRight");
    await expect(cursor).toContainText(shown);
    // Only formatted Markdown has a link.
    if (shown === "beacon") await expect(cursor.getByRole("link", { name: "safe link" })).toBeAttached();
    for (const pane of [history, inspector]) {
      await expect(pane.locator(ACTIVE_ELEMENTS)).toHaveCount(0);
      expect(await pane.textContent()).not.toMatch(ACTIVE_CHARACTER);
    }
  }
  await expect(cursor).toContainText("<script>globalThis.pwned = 1</script>");
  await cursor.getByRole("link", { name: "safe link" }).click();
  await expect.poll(opened).toEqual(["https://docs.invalid/page"]);
  expect(await page.evaluate("globalThis.pwned")).toBeUndefined();
  expect(page.url()).toBe("loopscope://app/");
});

test("a hostile title, project or model stays text wherever the window names it", async ({ launch }) => {
  const name = "gpj.\u202eexe \x1b[2J <img src=x>";
  const { page } = await openLog(
    launch,
    user(name, { cwd: `/code/${name}` }),
    assistant(text("Done"), { model: name, stop_reason: "end_turn" }),
    { type: "custom-title", customTitle: `Title ${name}`, sessionId: "session" },
  );
  await page.keyboard.press("ControlOrMeta+K");
  await page.keyboard.type("gpj");
  await expect(page.getByRole("option").nth(1)).toContainText("<img src=x>");
  await expect(page.locator("img")).toHaveCount(0);
  // The markup has the window's title, tooltips and labels too.
  expect(await page.content()).not.toMatch(ACTIVE_CHARACTER);
});

test("pathological text is shown plain, and what follows is still formatted", async ({ launch }) => {
  const { page, history } = await openLog(
    launch,
    [user("nested"), answer(`${"> - ".repeat(4000)}bottom`)],
    [user("brackets"), answer(`${"[".repeat(9000)}x${"]".repeat(9000)}`)],
    [user("emphasis"), answer(`${"*a _".repeat(2400)}${"_ a*".repeat(2400)}`)],
    [user("cells"), answer(`${"|a".repeat(300)}\n${"|-".repeat(300)}\n${"|b\n".repeat(5000)}`)],
    [user("colours"), call("c"), result("c", "\x1b[31m\x1b]8;;x".repeat(100_000)), answer("Still **here**.")],
  );
  await expect(history.locator("strong")).toHaveText("here");
  await history.focus();
  await page.keyboard.press("ControlOrMeta+F");
  await page.getByRole("textbox", { name: "Find in session" }).fill("8;;x");
  await expect(history.getByRole("group", { name: "Long text" })).toBeVisible();
  await page.getByRole("textbox", { name: "Find in session" }).fill("bottom");
  await expect(history).toContainText("> - > - bottom");
});
