import { asObject, asString, asText } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import type { Outline } from "../../stores/outline.ts";
import { Transcript } from "../transcript/transcript.ts";
import { Loops } from "./loops.ts";
import type { SavedSession } from "./saved-session.ts";
import { stepsOf } from "./steps.ts";

const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-\d\d-\d\dT[\d:.]+Z$/;

export function outlineOf(session: SavedSession, medium: "database" | "files" | "document"): Outline {
  const { info, layout, isKilo } = session;
  const transcript = new Transcript(asText(info.id));
  const loops = new Loops(transcript, layout);
  const steps = stepsOf(session);
  const { outline } = transcript;
  const lastReply = steps.findLast(({ kind }) => kind === "reply")?.raw;
  outline.header.project = asString(info.directory ?? asObject(lastReply?.path).cwd) || null;
  const revertedId = asObject(info.revert).messageID;
  for (const step of steps) {
    if (step.id === revertedId) loops.revertFromHere();
    loops.add(step);
  }

  const title = asString(info.title)?.trim();
  const parentId = asString(info.parentID);
  outline.header = {
    ...outline.header,
    title: title && !PLACEHOLDER_TITLE.test(title) ? title : null,
    agent: asString(info.agent ?? lastReply?.agent ?? lastReply?.mode) ?? null,
    startedAt: asTime(asObject(info.time).created),
    parent: parentId ? { id: parentId } : undefined,
    forkedFromId: asString(info.forkedFromID),
    own: { medium, storage: medium === "database" ? layout : 0, isKilo: isKilo === true },
  };
  return outline;
}
