// The tools that read one session.
import { BYTES_PER_TOKEN, MIN_ACCOUNT_TOKENS } from "../../../shared/model/account-size.ts";
import type { Inspection, Latest, LeftCall } from "../../../shared/model/inspection.ts";
import type { Item } from "../../../shared/model/item.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { costText } from "../../../shared/text/cost-text.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { formatCount } from "../../../shared/text/format-count.ts";
import { callOutcome, itemHeading, leftCallOutcome } from "../../../shared/text/item-heading.ts";
import { relativePath } from "../../../shared/text/relative-path.ts";
import { withoutEscapes } from "../../../shared/text/terminal-text.ts";
import { inputText, TODO_BOXES } from "../../../shared/text/tool-text.ts";
import { key, placeOf, position } from "../arguments.ts";
import { joined, loopFacts, sessionFacts, sessionHeading } from "../lines.ts";
import { describing, tool } from "../tool.ts";

const MESSAGE_CHARS = 4000;
const ASIDE_CHARS = 160;
const ERROR_CHARS = 400;
/** What Codex puts above every output would fill most of a step's gist. */
const OUTPUT_HEADING =
  /^(?:(?:Chunk ID:|Wall time:?|Process|Exit code:|Original token count:|Script) .*\n){2,5}Output:\n/;

export const show = tool({
  description:
    "Lists a session's loops. With `loop` it gives that loop's steps, and with `step` too one step uncut.",
  input: {
    key,
    loop: position.describe("From 1. Without it, the session's loops are listed."),
    step: position.describe("From 1. Only this item of the loop, uncut."),
  },
  none: "It has no loops.",
  async rows(input, history) {
    const { ask } = history;
    const { key, loop } = await placeOf(input, history);
    const { summary, loops } = await ask("session", { key });
    const loopText = async (index: number, withPrompt: boolean): Promise<string> => {
      const [found] = (await ask("page", { key, loops: [index], items: [] })).loops;
      return found ? loopFacts(found) + (withPrompt && found.prompt ? `\n  ${found.prompt}` : "") : "";
    };
    if (loop === undefined) {
      if (input.step) throw new ProblemError("invalid-input", "A step needs its loop.");
      const under = `${sessionHeading(summary)}\n${joined(sessionFacts(summary), summary.project)}`;
      return loops.map((_, index) => ({ under, text: () => loopText(index, true) }));
    }

    const shape = loops[loop];
    if (!shape) throw new ProblemError("not-found", `${key} has ${formatCount(loops.length, "loop")}.`);
    const steps = formatCount(shape.letters.length, "step");
    const under = `${sessionHeading(summary)}\n${joined(await loopText(loop, false), steps)}`;
    const load = (item: number): Promise<Item> => ask("wholeItem", { key, address: { loop, item } });
    const heading = (item: Item, at: number): string =>
      `[${at + 1}] ${joined(speakerOf(item), callOutcome(item, shape.status === "running"), item.childKey, ...(item.moreChildKeys ?? []))}`;
    if (input.step === undefined)
      return Array.from(shape.letters, (_, at) => ({
        under,
        async text() {
          const item = await load(at);
          if (item.kind === "thinking" && item.text === "") return "";
          return `${heading(item, at)}: ${gistOf(item, summary.project)}`;
        },
      }));
    if (input.step > shape.letters.length) throw new ProblemError("not-found", `That loop has ${steps}.`);
    const item = await load(input.step - 1);
    const result = item.result ? `\n→ ${item.result.text}` : "";
    return [{ under, text: `${heading(item, input.step - 1)}: ${inputText(item).text}${result}` }];
  },
});

/** To a model, "You" would be itself. */
function speakerOf(item: Item): string {
  return item.kind === "prompt" ? itemHeading(item).replace(/^You\b/, "User") : itemHeading(item);
}

function gistOf({ kind, text, headline, result, tool: call }: Item, project: string | null): string {
  if (kind === "prompt" || kind === "reply")
    return text.length > MESSAGE_CHARS ? `${text.slice(0, MESSAGE_CHARS).toWellFormed()}… (cut)` : text;
  if (!call) return excerpt(text, ASIDE_CHARS);
  const output = excerpt(
    withoutEscapes(result?.text ?? "").replace(OUTPUT_HEADING, ""),
    call.state === "error" ? ERROR_CHARS : ASIDE_CHARS,
  );
  return relativePath(project, headline ?? "") + (output && `\n  → ${output}`);
}

export const inspect = tool({
  description: describing("inspect"),
  input: { key, loop: position.describe("From 1; the last if left out.") },
  async rows(input, history) {
    const { key, loop } = await placeOf(input, history);
    const { summary, loops } = await history.ask("session", { key });
    const inspection = await history.ask("inspect", { key, loop: loop ?? Math.max(0, loops.length - 1) });
    const under = sessionHeading(summary);
    return inspectionLines(inspection, summary.project).map((text) => ({ under, text }));
  },
});

function inspectionLines(inspection: Inspection, project: string | null): string[] {
  const { loop, model, failedCalls, answer, left, findings, related } = inspection;
  const evidence = loop.cause?.item ?? null;
  const callText = (call: LeftCall): string =>
    `${joined(`step ${call.item + 1}`, call.name, leftCallOutcome(call, loop.status === "running"))}: ${call.headline}`;
  const section = <T>(title: string, { entries, total }: Latest<T>, textOf: (entry: T) => string) => {
    const share = entries.length < total ? ` (${entries.length} of ${total})` : "";
    return total > 0 && [`${title}${share}:`, ...entries.map((entry) => `- ${textOf(entry)}`)].join("\n");
  };
  return [
    joined(loopFacts(loop), failedCalls && `${failedCalls} failed`, model, costText(loop)),
    loop.prompt && `Prompt: ${loop.prompt}`,
    evidence !== null && `Evidence: step ${evidence + 1}`,
    ...findings.map(({ item, message }) => `Step ${item + 1}: ${message}`),
    left.partialReply ? `Unfinished reply: ${left.partialReply.text}` : answer && `Last reply: ${answer}`,
    section("Unfinished calls", left.calls, callText),
    section("Refused calls", left.refused, callText),
    section("Unanswered", left.unanswered, ({ prompt }) => prompt),
    section("Open plan", left.todos, ({ state, text }) => `${TODO_BOXES[state]} ${text}`),
    section("Files changed", left.files, (file) =>
      joined(relativePath(project, file.path), file.uncertain && "perhaps"),
    ),
    ...related.map(
      ({ relation, loop: other }) => `Related (${relation}): ${joined(loopFacts(other), other.prompt)}`,
    ),
  ].flatMap((line) => line || []);
}

export const handoff = tool({
  description: describing("handoff"),
  input: { key, loop: position.describe("From 1. As it stood when this loop ended.") },
  async rows(input, history, { roomBytes }) {
    const size = Math.max(MIN_ACCOUNT_TOKENS, Math.floor(roomBytes / BYTES_PER_TOKEN) - 1);
    return [{ text: await history.ask("handoff", { ...(await placeOf(input, history)), size }) }];
  },
});
