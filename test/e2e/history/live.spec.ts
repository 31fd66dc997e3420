import { appendFileSync } from "node:fs";
import { dirname } from "node:path";
import { answer, call, log, result, user } from "../../support/logs/claude-code.ts";
import { scratchLog } from "../../support/logs/write-log.ts";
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
  await expect(history.getByText("step-179-here")).toBeInViewport();
  append(Infinity);
  await expect(history.getByText("All done.")).toBeInViewport();
  await expect(history.getByText("step-199-here")).toBeInViewport();
});
