import { asObject, asString, parseJsonOrUndefined } from "../../../files/json-value.ts";
import type { Transcript } from "../../transcript/transcript.ts";

const EDIT_FAILED = /^(old_string |error (reading|writing) |invalid arguments: |file is too large )/;

/** crabtalk marks no call as failed, so only a result's words tell that it changed nothing. */
export function noteEffects(transcript: Transcript, callId: string, text: string): void {
  const call = transcript.call(callId);
  if (call?.tool?.writes && EDIT_FAILED.test(text)) call.changed = [];
  transcript.notePrinted(callId, () => {
    const { stdout, stderr, exit_code: code } = asObject(parseJsonOrUndefined(text));
    if (typeof code !== "number") return text;
    return `Exit code: ${code}\n${asString(stdout) ?? ""}\n${asString(stderr) ?? ""}`;
  });
}
