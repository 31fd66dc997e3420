import { type AgentEvent, type EventOf, parseEvent } from "../phi-format/events.ts";
import { type LoopRecord, type Session, sessionIdOf } from "../phi-format/session.ts";
import { OpenLoop, type PendingTurn } from "./open-loop.ts";
import { optionsOf, type RecorderOptions, type SessionRecorderConfig } from "./recorder-config.ts";

type Tracked = { session: Session; firstLoopById: Map<string, LoopRecord> };

/** Builds phi-core sessions from a stream of agent events. It reads no clock and no file. */
export class SessionRecorder {
  readonly #options: RecorderOptions;
  readonly #open = new Map<string, Tracked>();
  readonly #completed: Tracked[] = [];
  readonly #loops = new Map<string, OpenLoop>();
  readonly #turns = new Map<string, PendingTurn>();
  readonly #groups = new Map<string, string[]>();

  constructor(config: SessionRecorderConfig = {}) {
    this.#options = optionsOf(config);
  }

  /**
   * Takes an event, or the line of JSON that holds one. Returns the ids of the sessions that it links to another's
   * loop, which may have ended long before: a sub-agent to its call, and the branches of a parallel run.
   */
  onEvent(event: AgentEvent | string): string[] {
    if (typeof event === "string") return this.onEvent(parseEvent(event));
    if (event.type === "ParallelLoopEnd") return this.#endGroup(event);
    if (event.type === "ParallelLoopStart") this.#startGroup(event);
    else this.#followLoop(event);
    return event.type === "ToolExecutionEnd" ? this.#linkChild(event) : [];
  }

  /** Adds an open loop to its session as Aborted. */
  abortLoop(loopId: string): void {
    const loop = this.#loops.get(loopId);
    if (!loop) return;
    loop.abort();
    this.#file(loop.record);
  }

  /** Aborts every open loop and completes every session. */
  flush(): void {
    this.#turns.clear();
    for (const loopId of this.#loops.keys()) this.abortLoop(loopId);
    for (const tracked of this.#open.values()) {
      this.#options.afterTask?.(tracked.session);
      this.#complete(tracked);
    }
  }

  /** Completes the sessions that have no open loop, and returns how many. */
  checkpoint(): number {
    const busy = new Set(this.#loops.values().map((loop) => loop.record.session_id));
    const idle = [...this.#open.values()].filter(({ session }) => !busy.has(session.session_id));
    for (const tracked of idle) this.#complete(tracked);
    return idle.length;
  }

  drainCompleted(): Session[] {
    return this.#completed.splice(0).map(({ session }) => session);
  }

  /** Completed sessions, then open ones. A loop that still runs is not among a session's loops. */
  sessions(): Session[] {
    return [...this.#completed, ...this.#open.values()].map(({ session }) => session);
  }

  getSession(sessionId: string): Session | undefined {
    return (this.#findCompleted(sessionId) ?? this.#open.get(sessionId))?.session;
  }

  currentLoop(loopId: string): LoopRecord | undefined {
    return this.#loops.get(loopId)?.record;
  }

  /** No loop is open, and no parallel run is waiting for its result. */
  get isIdle(): boolean {
    return this.#loops.size === 0 && this.#groups.size === 0;
  }

  #followLoop(event: Extract<AgentEvent, { loop_id: string }>): void {
    if (event.type === "AgentStart") this.#startLoop(event);
    const loop = this.#loops.get(event.loop_id);
    switch (event.type) {
      case "MessageUpdate":
        return this.#options.includeStreamingEvents ? loop?.log(event) : loop?.holdDelta(event);
      case "ProgressMessage":
      case "InputRejected":
        return event.loop_id === "" ? undefined : loop?.log(event);
      case "AgentStart":
      case "MessageStart":
      case "ToolExecutionStart":
      case "ToolExecutionUpdate":
      case "ToolExecutionEnd":
      case "CompactionStarted":
      case "CompactionEnded":
      case "PrunApplied":
        return loop?.log(event);
      case "TurnStart":
      case "TurnRequest":
      case "MessageEnd":
      case "TurnEnd":
        loop?.log(event);
        return this.#followTurn(event, loop);
      case "AgentEnd":
        loop?.log(event);
        this.#turns.delete(event.loop_id);
        return loop && this.#endLoop(event, loop);
      case "RevertApplied":
        return;
    }
  }

  #startLoop(event: EventOf<"AgentStart">): void {
    const session = this.#open.get(event.session_id)?.session ?? this.#openSession(event);
    session.last_active_at = event.timestamp;
    // phi-core drops an open loop whose id starts again, so the children and group of that id are the new loop's.
    const firstLoopById = this.#open.get(event.session_id)?.firstLoopById;
    if (firstLoopById?.get(event.loop_id)?.status === "Aborted") firstLoopById.delete(event.loop_id);
    const parent = event.parent_loop_id ?? null;
    if (parent !== null && sessionIdOf(parent) !== event.session_id) {
      session.parent_spawn_ref ??= {
        parent_session_id: sessionIdOf(parent),
        parent_loop_id: parent,
        tool_call_id: "",
        tool_name: "",
      };
    }
    this.#loops.set(event.loop_id, new OpenLoop(event));
  }

  #openSession({ session_id, agent_id, timestamp }: EventOf<"AgentStart">): Session {
    const session: Session = {
      session_id,
      agent_id,
      created_at: timestamp,
      last_active_at: timestamp,
      formation: { FirstLoop: { timestamp } },
      parent_spawn_ref: null,
      scope: "ephemeral",
      loops: [],
    };
    this.#open.set(session_id, { session, firstLoopById: new Map() });
    this.#options.beforeTask?.(session);
    return session;
  }

  #endLoop(event: EventOf<"AgentEnd">, loop: OpenLoop): void {
    loop.end(event);
    const { loop_id, session_id, parent_loop_id } = loop.record;
    this.#loops.delete(loop_id);
    if (parent_loop_id !== null) {
      const parent =
        this.#open.get(session_id)?.firstLoopById.get(parent_loop_id) ?? this.currentLoop(parent_loop_id);
      if (parent?.session_id === session_id && !parent.children_loop_ids.includes(loop_id))
        parent.children_loop_ids.push(loop_id);
    }
    this.#file(loop.record);
  }

  #file(record: LoopRecord): void {
    this.#loops.delete(record.loop_id);
    const tracked = this.#open.get(record.session_id);
    tracked?.session.loops.push(record);
    if (!tracked?.firstLoopById.has(record.loop_id)) tracked?.firstLoopById.set(record.loop_id, record);
  }

  #followTurn(event: EventOf<"TurnStart" | "TurnRequest" | "MessageEnd" | "TurnEnd">, loop?: OpenLoop): void {
    const turn = this.#turns.get(event.loop_id);
    if (event.type === "TurnStart") {
      this.#turns.set(event.loop_id, {
        turn_id: { loopId: event.loop_id, turnIndex: event.turn_index },
        triggered_by: event.triggered_by,
        started_at: event.timestamp,
        input_messages: [],
      });
    } else if (event.type === "TurnRequest") {
      if (turn && this.#options.captureTurnRequests) turn.request_payload = event.payload;
    } else if (event.type === "MessageEnd") {
      if (event.message.role !== "assistant") turn?.input_messages.push(event.message);
    } else {
      this.#turns.delete(event.loop_id);
      loop?.endTurn(event, turn);
    }
  }

  #linkChild({ loop_id, result, tool_call_id, tool_name }: EventOf<"ToolExecutionEnd">): string[] {
    const parent = this.currentLoop(loop_id);
    const { child_loop_id } = result;
    if (!parent || typeof child_loop_id !== "string") return [];
    const child_session_id = sessionIdOf(child_loop_id);
    parent.child_loop_refs.push({ tool_call_id, tool_name, child_loop_id, child_session_id });
    const child = (this.#open.get(child_session_id) ?? this.#findCompleted(child_session_id))?.session;
    if (child?.parent_spawn_ref?.tool_call_id !== "") return [];
    child.parent_spawn_ref = {
      parent_session_id: parent.session_id,
      parent_loop_id: parent.loop_id,
      tool_call_id,
      tool_name,
    };
    return [child_session_id];
  }

  #startGroup({ loop_ids }: EventOf<"ParallelLoopStart">): void {
    for (const loopId of loop_ids) if (!this.#groups.has(loopId)) this.#groups.set(loopId, loop_ids);
  }

  #endGroup({
    selected_loop_id,
    selected_config_index,
    evaluation_usage,
  }: EventOf<"ParallelLoopEnd">): string[] {
    const all_loop_ids = this.#groups.get(selected_loop_id) ?? [selected_loop_id];
    const branches = all_loop_ids.flatMap((id) => this.#loopsNamed(id));
    for (const record of branches) {
      record.parallel_group = {
        all_loop_ids,
        selected_loop_id,
        selected_config_index,
        evaluation_usage,
        is_selected: record.loop_id === selected_loop_id,
      };
    }
    for (const loopId of all_loop_ids) this.#groups.delete(loopId);
    return [...new Set(branches.map(({ session_id }) => session_id))];
  }

  /** phi-core looks for a branch by its id, in every session. */
  #loopsNamed(loopId: string): LoopRecord[] {
    const ended = [...this.#open.values(), ...this.#completed].map((one) => one.firstLoopById.get(loopId));
    return [this.currentLoop(loopId), ...ended].filter((record) => record !== undefined);
  }

  #complete(tracked: Tracked): void {
    this.#open.delete(tracked.session.session_id);
    this.#completed.push(tracked);
  }

  #findCompleted(sessionId: string): Tracked | undefined {
    return this.#completed.find(({ session }) => session.session_id === sessionId);
  }
}
