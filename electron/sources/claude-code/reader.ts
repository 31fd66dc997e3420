import type { BadLine, JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import { asCount } from "../../files/as-count.ts";
import type { Outline } from "../../stores/outline.ts";
import type { LineReader } from "../../stores/store.ts";
import { blocksOf } from "../transcript/blocks.ts";
import { asPullRequest } from "../transcript/git-facts.ts";
import { abridgingFor } from "./abridging.ts";
import { Conversation } from "./conversation.ts";
import { InlineAgents } from "./inline-agents.ts";
import { idOfFile, outputsFolder, parentIdOfFile } from "./layout.ts";
import { CONVERSATION_TYPES, HIDDEN_TYPES } from "./line-types.ts";
import { TEAMMATE, taskKey } from "./teammates.ts";
import { classifyUserBlocks } from "./user-text.ts";

/** Hands each line of a file to the conversation it belongs to, and gathers what describes the session. */
export class ClaudeCodeReader implements LineReader {
  readonly abridging = abridgingFor((callId, line) => {
    const conversation = this.#isInline(line) ? this.#inline.agentOf(line) : this.#main;
    return conversation?.calls.needsOutputOf(callId, line) ?? true;
  });
  readonly #path: string;
  readonly #main: Conversation;
  readonly #inline: InlineAgents;
  #isSubagent = false;
  #latest: JsonObject | null = null;
  #customTitle = "";
  #aiTitle = "";
  #hasAgentName = false;
  readonly #summaries: { text: string; leafId: unknown }[] = [];

  constructor(path: string) {
    this.#path = path;
    const outputs = outputsFolder(path);
    this.#main = new Conversation(idOfFile(path), outputs);
    this.#inline = new InlineAgents(this.#main, outputs);
  }

  line(line: JsonLine): void {
    const { value } = line;
    if (!CONVERSATION_TYPES.has(value.type)) return this.#otherLine(line);
    if (!this.#latest) this.#begin(value);
    if (this.#isInline(value)) return this.#inline.line(line);
    if (this.#main.has(value.uuid)) return;
    this.#latest = value;
    this.#main.line(line);
    if (value.type === "assistant") this.#inline.noteCalls(value);
  }

  badLine(line: BadLine): void {
    this.#main.transcript.addBadLine(line);
  }

  outlines(): Outline[] {
    const outline = this.#main.outline();
    // Files that hold only summaries or snapshots of other sessions are common.
    if (!this.#latest && outline.faultCount === 0) return [];
    const { header } = outline;
    const summary = (): string | undefined =>
      this.#summaries.findLast(({ leafId }) => this.#main.has(leafId))?.text;
    header.title = this.#customTitle || this.#aiTitle || summary() || null;
    header.own = {
      ...header.own,
      hasCustomTitle: this.#customTitle !== "",
      hasAgentName: this.#hasAgentName,
      cwd: asString(this.#latest?.cwd) ?? null,
      version: asString(this.#latest?.version) ?? null,
      userType: asString(this.#latest?.userType) ?? null,
    };
    return [outline, ...this.#inline.outlines()];
  }

  #isInline({ isSidechain }: JsonObject): boolean {
    return isSidechain === true && !this.#isSubagent;
  }

  #begin(value: JsonObject): void {
    const { header } = this.#main.transcript.outline;
    this.#latest = value;
    this.#isSubagent =
      value.isSidechain === true && (header.id.startsWith("agent-") || typeof value.agentId === "string");
    const parentId = parentIdOfFile(this.#path) ?? asString(value.sessionId);
    if (this.#isSubagent && parentId) header.parent = { id: parentId, childName: teammateTaskIn(value) };
    const ownId = asString(value.sessionId);
    if (ownId && !this.#isSubagent && header.id.length > ownId.length && header.id.startsWith(ownId))
      header.copyOfId = ownId;
    header.forkedFromId = asString(asObject(value.forkedFrom).sessionId);
  }

  #otherLine(line: JsonLine): void {
    const { value } = line;
    const { transcript } = this.#main;
    const { header } = transcript.outline;
    if (value.type === "last-prompt" && value.rewound === true) this.#main.rewind(value.leafUuid);
    if (HIDDEN_TYPES.has(value.type)) return;
    switch (value.type) {
      case "custom-title":
        this.#customTitle = asString(value.customTitle)?.trim() ?? this.#customTitle;
        break;
      case "ai-title":
        this.#aiTitle = asString(value.aiTitle)?.trim() ?? this.#aiTitle;
        break;
      case "summary":
        this.#summaries.push({ text: asString(value.summary)?.trim() ?? "", leafId: value.leafUuid });
        break;
      case "cost-state":
        // A running total that a resumed session carries on. Zero is for a model that has no known price.
        header.costUsd = asCount(value.totalCostUSD) || undefined;
        this.#main.costSoFar(header.costUsd ?? 0);
        break;
      case "pr-link":
        transcript.notePullRequest(asPullRequest(value.prUrl, value.prNumber));
        break;
      case "relocated": {
        const former = header.project;
        header.project = asString(value.relocatedCwd) || former;
        transcript.noteOtherProject(former);
        break;
      }
      case "queue-operation":
        // A report that comes while the agent works may be logged nowhere else.
        this.#main.calls.report(asString(value.content) ?? "", asTime(value.timestamp));
        break;
      case "agent-name":
        this.#hasAgentName = true;
        break;
      default:
        transcript.addUnknown(asString(value.type) ?? "untyped", line, asTime(value.timestamp));
    }
  }
}

/** Takes the first line of a sub-agent's log. */
function teammateTaskIn({ parentUuid, message }: JsonObject): string | undefined {
  const said = classifyUserBlocks(blocksOf(asObject(message).content));
  const isTask = parentUuid === null && said.kind === "trigger" && said.label === TEAMMATE;
  return isTask ? taskKey(said.text) : undefined;
}
