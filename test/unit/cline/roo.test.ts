import { expect, test } from "vitest";
import { ask, request, say, writeTask } from "../../support/logs/cline.ts";
import { openLogAt, PIXEL } from "../../support/logs/write-log.ts";
import { scratchDir } from "../../support/scratch.ts";

const openTask = (...messages) =>
  openLogAt(writeTask(scratchDir(), "t1", [say("text", "Do it"), say("checkpoint_saved"), ...messages]));
const callsIn = async (...messages) =>
  (await openTask(...messages)).loops[0].items.filter(({ tool }) => tool);
const answered = (...results) =>
  request({ request: results.map((result) => `[tool for 'a'] Result:\n\n${result}\n\n`).join("") });
const countdown = (text: string) => say("api_req_retry_delayed", text, { partial: true });
const retry = countdown("429 No quota\n\nRetry attempt 2\nRetrying in 9 seconds...");
const edit = ask("tool", { tool: "appliedDiff", path: "a", diff: "x" });
const resume = ask("resume_task");

test.each([
  ["a retry that was left", [retry, resume], "rate-limit"],
  [
    "a later version's retry",
    [countdown("500\nDown\n<retry_timer>4</retry_timer>"), resume],
    "provider-error",
  ],
  ["a retry under way", [request(), retry], "open"],
  ["a retry that worked", [request(), retry, say("text", "I will"), resume], "unknown"],
  ["a wait for its own limit", [countdown("Rate limiting for 3 seconds..."), resume], "unknown"],
  [
    "a question that was cancelled",
    [request({ cancelReason: "user_cancelled" }), ask("followup", "Wh")],
    "cancelled",
  ],
  ["a call that broke off", [request({ cancelReason: "streaming_failed" }), edit, resume], "provider-error"],
])("a task that ends in %s", async (_, messages, ending) => {
  expect((await openTask(...messages)).endings).toEqual([ending]);
});

test.each([
  ["error", [answered("<error_details>\nNo match\n</error_details>")]],
  ["error", [answered("Unable to apply diff to file: a\n\n<error_details>\nNo match\n</error_details>")]],
  ["error", [answered("<file><path>a</path><error>Not found</error></file>", "The tool execution failed")]],
  ["error", [say("error", "Error applying diff:\nNot found"), request()]],
  ["ok", [answered("Changes successfully applied to a")]],
  ["error", [answered("No changes needed for 'a'")]],
  ["error", [answered("The user approved this operation and said more", "The tool execution failed")]],
  ["ok", [answered("The user approved this operation and said more", "Changes successfully applied to a")]],
  ["unrecorded", [retry, resume]],
])("a call is %s after %j", async (state, after) => {
  expect(await callsIn(request(), edit, ...after)).toMatchObject([{ tool: { state } }]);
});

test("the command that an answer offers does not run for ever", async () => {
  const offered = [say("completion_result", "Done"), ask("command", "ls"), ask("command_output", "a.ts")];
  expect(await callsIn(request(), ...offered)).toMatchObject([{ tool: { state: "returned" } }]);
});

test("a browser's screenshot is an image", async () => {
  const page = { screenshot: `data:image/png;base64,${PIXEL}`, logs: "Loaded", currentUrl: "file:///a" };
  const [{ output }] = await callsIn(
    ask("browser_action_launch", "file:///a"),
    say("browser_action_result", page),
  );
  expect(output).toEqual({ text: "file:///a\nLoaded", images: [{ mediaType: "image/png", base64: PIXEL }] });
});

test("a reply that a checkpoint came into is shown once, and the person's edit as its diff", async () => {
  const { loops, shown } = await openTask(
    say("reasoning", "Hm", { partial: true }),
    say("text", "I wi", { partial: true }),
    say("checkpoint_saved"),
    say("text", "I will"),
    say("user_feedback_diff", { tool: "editedExistingFile", path: "a", diff: "+figs" }),
  );
  expect(shown[0].slice(1)).toEqual(["thinking: Hm", "reply: I will", "notice: a\n+figs"]);
  expect(loops[0].items.some(({ partial }) => partial)).toBe(false);
});

test.for([
  ["text", edit, undefined],
  ["reasoning", say("command", "ls"), undefined],
  ["reasoning", say("completion_result", "Done"), undefined],
  ["text", say("error_retry", { attempt: 1 }), true],
  ["text", resume, true],
] as const)("a partial %s is whole only if the model went on: %#", async ([kind, next, partial]) => {
  const { loops } = await openTask(request(), say(kind, "Figs first", { partial: true }), next);
  expect([loops[0].items[1].text, loops[0].items[1].partial]).toEqual(["Figs first", partial]);
});

test("a whole text that is written twice is shown once", async () => {
  const { shown } = await openTask(
    request(),
    say("text", "Figs"),
    say("text", "Figs"),
    say("text", "Figs too"),
  );
  expect(shown[0].slice(1)).toEqual(["reply: Figs", "reply: Figs too"]);
});

test("a task by itself takes its tool and project from its first request", async () => {
  const details = "# Current Mode\n<slug>code</slug>\n\n# Current Workspace Directory (/code/figs) Files\na";
  const messages = [say("text", "Go"), request({ request: `Go\n<environment_details>\n${details}` })];
  const { header } = await openLogAt(writeTask(scratchDir(), "t1", messages));
  expect(header).toMatchObject({ project: "/code/figs", own: { fork: "Roo Code" } });
});

test("a request that was sent again after a change of model is the later model's", async () => {
  const { loops } = await openTask(
    request({ request: "<model>model-a</model>\nGo on\n<model>model-b</model>" }),
  );
  expect(loops[0].turns[0].model).toBe("model-b");
});
