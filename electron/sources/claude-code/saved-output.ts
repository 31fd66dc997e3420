import { asArray, asObject, asString } from "../../files/json-value.ts";
import { blocksOf, bodyOfTexts, textsOf } from "../transcript/blocks.ts";

// Claude Code saves a large output to a file, and gives the model a preview in its place.

const PREVIEW = /^<persisted-output>\s([^\n]*)/;
/** Only the file's own name is taken: the path is the writing machine's, and a log could name any. */
const SAVED_TO = /^<persisted-output>\s[^\n]{0,200}saved to: [^\n]{0,4096}[\\/](\w[\w.-]*)\r?\n/;

export function savedFileName(result: string): string | undefined {
  return SAVED_TO.exec(result)?.[1];
}

/** The result, or if that is a preview, the longer output that the line's `toolUseResult` has. */
export function fullestOutput(result: string, toolUseResult: unknown): string {
  const notice = PREVIEW.exec(result)?.[1];
  if (notice === undefined) return result;
  const { stdout, stderr, content, file, persistedOutputSize } = asObject(toolUseResult);
  const ofMcpTool = textsOf(blocksOf(asArray(toolUseResult)));
  const { text } = bodyOfTexts(
    stdout,
    asString(stderr)?.trim(),
    content,
    asObject(file).content,
    ...ofMcpTool,
  );
  if (text.length <= result.length) return result;
  // A line that states the size has only the output's start, and the notice tells that there was more.
  return persistedOutputSize === undefined ? text : `${notice}\n\n${text}`;
}
