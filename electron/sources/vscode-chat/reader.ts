import { ProblemError } from "../../../shared/problem.ts";
import { readJsonObject } from "../../files/json-document.ts";
import { type BadLine, type JsonLine, readJsonLines } from "../../files/json-lines.ts";
import { asArray, asNumber, asObject, isObject, type JsonObject } from "../../files/json-value.ts";
import { openLog } from "../../files/log-bytes.ts";
import type { Outline } from "../../stores/outline.ts";
import type { LineReader } from "../../stores/store.ts";
import { Transcript } from "../transcript/transcript.ts";
import { applyChange, isChange, startsChangeLog } from "./change-log.ts";
import { idOfFile } from "./layout.ts";
import { outlinesOf } from "./outline.ts";
import { promptOf, type ReadRequest, readRequest } from "./request.ts";

const FIRST_KEY =
  /^\s*\{\s*"(version|sessionId|creationDate|customTitle|initialLocation|hasPendingEdits|inputState|pendingRequests|repoData|lastMessageDate|isImported|requests|(requester|responder)\w+)"\s*:/;
const OWN_KEY =
  /"((requester|responder)Username|initialLocation)"\s*:|"(requestId|responseId)"\s*:\s*"(request|response)_|"variableData"\s*:/;

/** Replays a log of changes. No line holds an item for good, so the items hold their text. */
export class ChangeLogReader implements LineReader {
  chat: JsonObject = {};
  readonly #path: string;
  #hasStart = false;
  /** A request is read again only after a line has changed it. */
  readonly #read = new WeakMap<JsonObject, ReadRequest>();
  /** The lines that are no change. They have no place among the requests, so they show before them. */
  readonly #strays = new Transcript("");

  constructor(path: string) {
    this.#path = path;
  }

  line(line: JsonLine): void {
    const { value } = line;
    if (!isChange(value)) return this.#strays.addUnknown(`kind ${JSON.stringify(value.kind)}`, line);
    const [field, index] = asArray(value.k);
    if (field === "requests") this.#read.delete(asObject(asArray(this.chat.requests)[asNumber(index) ?? -1]));
    this.#hasStart ||= startsChangeLog(value);
    this.chat = applyChange(this.chat, value);
  }

  badLine(line: BadLine): void {
    this.#strays.addBadLine(line);
  }

  outlines(): Outline[] {
    // Changes name requests by their places, so without the start they would go to the wrong ones.
    if (!this.#hasStart)
      throw new ProblemError(
        "unreadable",
        `Cannot read ${this.#path}: its first line, which the others change, is damaged or missing.`,
      );
    const requests = requestsOf(this.chat).map((request) => {
      const read = this.#read.get(request) ?? readRequest(request, "log");
      this.#read.set(request, read);
      return read;
    });
    return outlinesOf(this.chat, requests, idOfFile(this.#path), "log", this.#strays.outline);
  }
}

export function claimsDocument(ends: string): boolean {
  return FIRST_KEY.test(ends) && OWN_KEY.test(ends);
}

export function readChatDocument(path: string): Outline[] {
  const chat = readJsonObject(path);
  // JSON that only borrows a chat's outer keys has requests of another shape.
  if (requestsOf(chat).every((request) => promptOf(request) === undefined)) return [];
  const requests = requestsOf(chat).map((request) => readRequest(request, "document"));
  return outlinesOf(chat, requests, idOfFile(path), "document");
}

export async function loadChat(path: string, form: unknown): Promise<JsonObject> {
  if (form === "document") return readJsonObject(path);
  using log = openLog(path);
  const reader = new ChangeLogReader(path);
  await readJsonLines(log, reader);
  return reader.chat;
}

export function requestsOf(chat: JsonObject): JsonObject[] {
  return asArray(chat.requests).filter(isObject);
}
