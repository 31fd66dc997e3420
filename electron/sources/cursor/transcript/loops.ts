import { asObject, asString, asText } from "../../../files/json-value.ts";
import type { BadLine, JsonLine } from "../../../files/json-lines.ts";
import type { Content, Ending, Outline, OutlineLoop } from "../../../stores/outline.ts";
import { errorDetail } from "../../transcript/error-detail.ts";
import { errorKind } from "../../transcript/error-kind.ts";
import { Transcript } from "../../transcript/transcript.ts";
import { idOfTranscript, parentOfTranscript, slugOfTranscript } from "../layout.ts";
import { folderInPaths } from "../slugs.ts";
import type { Entry } from "./entries.ts";

/** An entry and where its text is, or a line that gave none. */
export type Step =
  | (Entry & { content: Content })
  | { kind: "unknown"; line: JsonLine }
  | { kind: "bad"; line: BadLine };

const SPENDING_LIMIT = /(spend(ing)?|hard) limit/i;

/** A loop has no times of its own: only the minute of its prompt is known, which would make its work seem instant. */
export function outlineOfSteps(steps: Step[], path: string): Outline {
  const transcript = new Transcript(idOfTranscript(path));
  const { outline } = transcript;
  const slug = slugOfTranscript(path);
  outline.header.project = (slug && folderInPaths(slug, pathsOfCalls(steps))) || null;
  // Where Cursor keeps the markers of earlier loops, a stop would have left one.
  const firstEnd = steps.findIndex(({ kind }) => kind === "end");
  const keepsMarkers = firstEnd !== -1 && firstEnd < steps.findLastIndex(({ kind }) => kind === "prompt");
  const openLoop = (prompt: string): OutlineLoop =>
    transcript.openLoop({ id: String(outline.loops.length + 1), prompt });
  let lastPromptAt: number | undefined;

  for (const [index, step] of steps.entries()) {
    const loop = transcript.lastLoop;
    if (step.kind === "bad") transcript.addBadLine(step.line);
    else if (step.kind === "unknown")
      transcript.addUnknown(asText(step.line.value.type ?? step.line.value.role), step.line);
    else if (step.kind === "prompt") {
      const { at, content, isTyped, body } = step;
      const steering = (keepsMarkers && !loop?.ending && loop && lastWorkOf(loop) === "tool") || undefined;
      if (!steering) {
        if (loop) loop.ending ??= { kind: lastWorkOf(loop) === "reply" ? "completed" : "unknown" };
        openLoop(isTyped ? body.text : "");
      }
      transcript.add(
        isTyped
          ? { kind: "prompt", steering, at, content }
          : { kind: "notice", label: "From Cursor", at, content },
      );
      outline.header.startedAt ??= at;
      lastPromptAt = at ?? lastPromptAt;
    } else if (step.kind === "end") {
      if (loop) loop.ending = endingOf(step, transcript);
    } else {
      // Work after a marker takes its loop up again.
      (loop ?? openLoop("")).ending = null;
      if (step.kind !== "call") transcript.add({ kind: step.kind, content: step.content });
      else {
        transcript.addCall({ ...step.body, callId: String(index), name: step.name, content: step.content });
        transcript.endCall(String(index), { state: "unrecorded" });
      }
    }
  }

  const last = transcript.lastLoop;
  const isInferred = last?.ending === null && lastWorkOf(last) === "reply";
  if (isInferred) last.ending = { kind: "completed" };
  const parentId = parentOfTranscript(path);
  Object.assign(outline.header, {
    project: outline.header.project ?? (slug || null),
    updatedAt: lastPromptAt,
    parent: parentId && { id: parentId },
    statusNote: isInferred ? "inferred" : undefined,
    own: { openSince: (last?.ending === null && lastPromptAt) || null },
  });
  return outline;
}

function lastWorkOf({ items }: OutlineLoop): string | undefined {
  return items.findLast(({ kind }) => kind !== "unknown" && kind !== "unreadable")?.kind;
}

function endingOf({ status, body, content }: Step & { kind: "end" }, transcript: Transcript): Ending {
  if (status === "success") return { kind: "completed" };
  const detail = errorDetail(body.text) || undefined;
  // The editor writes the same on opening a chat that was never finished, so its words are quoted.
  if (status === "aborted" || body.text.startsWith("User aborted")) return { kind: "cancelled", detail };
  if (!detail) return { kind: status === "error" ? "provider-error" : "unknown" };
  const item = transcript.add({ kind: "notice", label: "Error", isError: true, content });
  return { kind: SPENDING_LIMIT.test(body.text) ? "rate-limit" : errorKind(body.text), detail, item };
}

function* pathsOfCalls(steps: Step[]): Iterable<string> {
  for (const step of steps) {
    const input = asObject(step.kind === "call" && step.body.input);
    const named = asString(input.path ?? input.working_directory ?? input.target_directory);
    if (named) yield named;
  }
}
