import type { Body, ToolView } from "../../../shared/model/item.ts";
import { asArray, asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { bodyOfTexts, imageOf } from "../transcript/blocks.ts";

/** The parts of a reply. Its calls follow, one part each. */
export const [THINKING, REPLY, FIRST_CALL] = [0, 1, 2];

export function bodiesOf({ type, data: value }: JsonObject): Body[] {
  const data = asObject(value);
  switch (type) {
    case "assistant.message": {
      const calls = asArray(data.toolRequests).map(asObject);
      return [bodyOfTexts(data.reasoningText), bodyOfTexts(data.content), ...calls.map(callBody)];
    }
    case "user.message":
      return [promptBody(data)];
    case "session.binary_asset":
      return [{ text: "", images: [imageOf(data) ?? []].flat() }];
    case "tool.execution_start":
      return [callBody(data)];
    case "tool.execution_complete":
      return [{ text: outputOf(data) }];
    case "tool.user_requested":
      return [bodyOfTexts(asObject(data.arguments).command)];
    case "system.notification":
      return [{ text: notificationOf(data) }];
    default:
      return [
        bodyOfTexts(data.summaryContent, data.summary, data.message, data.error, data.newModel, data.content),
      ];
  }
}

export function callBody({ name, toolName, arguments: input }: JsonObject): Body {
  return { text: "", input, view: viewOf(name ?? toolName, asObject(input)) };
}

export function outputOf({ result, error }: JsonObject): string {
  return bodyOfTexts(asObject(result).content, asObject(error).message ?? error).text;
}

export function notificationOf({ content }: JsonObject): string {
  return (asString(content) ?? "").replace(/<\/?system_notification>/g, "").trim();
}

/** The first versions log a prompt with the time that they add for the model. */
export function typedIn({ content }: JsonObject): string {
  return (asString(content) ?? "").replace(/\n\n<current_datetime>[^<]{1,50}<\/current_datetime>$/, "");
}

export function attachedImages({ attachments }: JsonObject): JsonObject[] {
  return asArray(attachments)
    .map(asObject)
    .filter(({ mimeType }) => asString(mimeType)?.startsWith("image/"));
}

function promptBody(data: JsonObject): Body {
  const attached = asArray(data.attachments).map(asObject);
  const images = attachedImages(data).flatMap((one) => imageOf({ ...one, type: "image" }) ?? []);
  const body = bodyOfTexts(typedIn(data), ...attached.map((one) => one.path ?? one.filePath ?? one.url));
  return images.length > 0 ? { ...body, images } : body;
}

/** Early versions had one tool for files, with the later tools' names as its commands. */
function viewOf(name: unknown, input: JsonObject): ToolView | undefined {
  const path = asString(input.path);
  if (path === undefined) return undefined;
  switch (name === "str_replace_editor" ? input.command : name) {
    case "view":
      return { kind: "read", path };
    case "create":
      return { kind: "write", path, text: asString(input.file_text) ?? "" };
    case "edit":
    case "str_replace":
    case "insert": {
      const edit = { before: asString(input.old_str) ?? "", after: asString(input.new_str) ?? "" };
      return { kind: "edit", path, edits: [edit] };
    }
    default:
      return undefined;
  }
}
