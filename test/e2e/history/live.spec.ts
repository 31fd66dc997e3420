import { appendFileSync } from "node:fs";
import { dirname } from "node:path";
import { answer, call, log, result, user } from "../../support/logs/claude-code.ts";
import { scratchLog } from "../../support/logs/write-log.ts";
import { eventsFile, loopEvents } from "../../support/phi-events.ts";
import { jsonLines } from "../../support/scratch.ts";
import { expect, test } from "../harness/app.ts";
import { openFolder } from "./open-log.ts";

const steps = (from, to) =>
  Array.from({ length: to - from }, (_, n) => [
    call(`c${from + n}`, "Bash", { command: `step-${from + n}-here` }),
    result(`c${from + n}`),
  ]).flat();

test("a live session is followed until the reader scrolls up, and then nothing moves", async ({ launch }) => {
  const lines = log(user("go"), steps(0, 200), answer("All done.")).map((line) => ({
    ...line,
    timestamp: new Date().toISOString(),
  }));
  const path = scratchLog(lines.splice(0, 200));
  const append = (count) => appendFileSync(path, jsonLines(...lines.splice(0, count)));
  const { page, history, inspector } = await openFolder(launch, dirname(path));
  await expect(history.getByText("step-99-here")).toBeInViewport();
  append(80);
  await expect(history.getByText("step-139-here")).toBeInViewport();

  await history.evaluate((element) => element.scrollBy(0, -200));
  const follow = page.getByRole("button", { name: "Follow", exact: true });
  await expect(follow).toBeVisible();
  const read = history.getByText("step-125-here");
  const place = await read.boundingBox();
  append(80);
  await expect(inspector).toContainText("180 tool calls");
  expect(await read.boundingBox()).toEqual(place);

  await follow.click();
  await expect(history).toBeFocused();
  await expect(history.getByText("step-179-here")).toBeInViewport();
  append(Infinity);
  await expect(history.getByText("All done.")).toBeInViewport();
  await expect(history.getByText("step-199-here")).toBeInViewport();
});

async function openStreamingReply(launch) {
  const now = new Date().toISOString();
  const [start, turn, prompt, delta, reply] = loopEvents("live", 2, { reply: "Here goes." });
  const earlier = loopEvents("live", 1, { reply: "**Earlier**" });
  const path = eventsFile([
    ...earlier,
    { ...start, timestamp: now },
    { ...turn, timestamp: now },
    prompt,
    delta,
  ]);
  let whole = "Here goes.";
  return {
    ...(await openFolder(launch, dirname(path))),
    stream: (text) => {
      whole += text;
      appendFileSync(path, jsonLines({ ...delta, delta: { Text: { delta: text } } }));
    },
    finish: (text) => {
      const content = [{ type: "text", text: whole + text }];
      appendFileSync(path, jsonLines({ ...reply, message: { ...reply.message, content } }));
    },
  };
}

test("a reader who has scrolled up in a streaming reply stays there, however long it grows", async ({
  launch,
}) => {
  const { history, stream } = await openStreamingReply(launch);
  const paragraphs = (from, to) =>
    Array.from({ length: to - from }, (_, n) => `\n\n**Part ${from + n}.** ${"word ".repeat(100)}`).join("");
  stream(paragraphs(0, 80));
  await expect(history.getByText("Part 79.", { exact: true })).toBeInViewport();
  const read = history.getByText("Part 40.", { exact: true });
  await read.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await expect(read).toBeInViewport();
  const place = await read.boundingBox();
  // First code with more colours than are drawn, then more elements, then more characters than are parsed.
  const code = `\n\n~~~js\n${"[1,2,3,4,5,6,7,8]\n".repeat(400)}~~~`;
  for (const [index, more] of [code, "\n\n*a*".repeat(2000), paragraphs(80, 400)].entries()) {
    stream(`${more}\n\nEnd of ${index}.`);
    await expect(history).toContainText(`End of ${index}.`);
    expect(await read.boundingBox()).toEqual(place);
    await expect(history.locator(".markdown pre")).toHaveCount(1);
  }
});

test("the end of a streaming reply stays in view, however long it grows", async ({ launch }) => {
  const { page, history, stream, finish } = await openStreamingReply(launch);

  await test.step("a row drawn from the cache stays formatted once the reply has pushed it out", async () => {
    const bold = history.locator("strong");
    await expect(bold).toHaveText("Earlier");
    await page.keyboard.press("g");
    await expect(history).toBeHidden();
    await page.keyboard.press("g");
    await expect(bold).toHaveText("Earlier");
    // A link definition takes no room on screen, and twenty versions of this reply fill the cache.
    stream(`\n\n[unused]: ${"x".repeat(55_000)}\n\n`);
    for (let part = 1; part <= 20; part++) {
      stream(`**${part}** `);
      await bold.nth(part).waitFor();
    }
    await page.keyboard.press("ControlOrMeta+F");
    await page.getByRole("textbox", { name: "Find in session" }).fill("Earlier");
    await expect(history.locator("[data-cursor]")).toContainText("Earlier");
    await expect(bold.first()).toHaveText("Earlier");
    await page.keyboard.press("Escape");
    await page.keyboard.press("End");
  });

  const expectEndInView = (ending) =>
    expect
      .poll(() =>
        history.evaluate((element) => {
          const last = [...element.querySelectorAll(".message-reply :is(p, pre)")].at(-1);
          const belowPx = last.getBoundingClientRect().bottom - element.getBoundingClientRect().bottom;
          return belowPx <= 0 && belowPx > -200 && last.textContent.slice(-20);
        }),
      )
      .toContain(ending);
  for (let part = 1; part <= 6; part++) {
    stream(`${`\n\n${"word ".repeat(100)}`.repeat(30)}End of ${part}.`);
    await expectEndInView(`End of ${part}.`);
  }
  finish(" Done.");
  await expectEndInView("Done.");
});
