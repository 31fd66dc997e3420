import { filesWritten } from "../../../shared/model/item.ts";
import type { PullRequest } from "../../../shared/model/session.ts";
import type { Commit, Outline, OutlineItem } from "../../stores/outline.ts";
import { hashOfText } from "../session/repeats.ts";

/** A call that changed something. Files are positions in `paths`. */
export type Touch = {
  item: number;
  /** Of the call's id, which a fork keeps. */
  hash: number;
  /** A sub-agent's call that this log repeats. `item` is then the call that started the sub-agent. */
  relayed?: { position: number; agentId: string };
  at?: number;
  tool?: string;
  /** In the order of `filesWritten`. */
  edited?: number[];
  shell?: number[];
  committed?: number[];
  /** Without `sha` where the log does not have it. */
  commits?: (Pick<Commit, "subject"> & Partial<Commit>)[];
  pullRequests?: PullRequest[];
};

export type TouchedLoop = { loop: number; id: string; prompt: string; calls: Touch[] };

/** What a session changed. Paths are as its log spells them. */
export type Touches = { paths: string[]; loops: TouchedLoop[] };

/** What the log shows a command to have changed is surer than what the command says, and is not among these. */
export function filesWrittenByCommand({ changed, tool, shellWrites }: OutlineItem): string[] | undefined {
  return !changed && (tool?.state === "ok" || tool?.state === "returned") ? shellWrites : undefined;
}

export function commitsMadeBy({ commits, hashlessCommits, tool }: OutlineItem): Touch["commits"] {
  if (!hashlessCommits) return commits;
  const proven = hashlessCommits.filter(({ provenBy }) => provenBy === "output" || tool?.state === "ok");
  return proven.length > 0 ? [...proven.map(({ subject }) => ({ subject })), ...(commits ?? [])] : commits;
}

export function touchesOf(outline: Outline): Touches {
  const positions = new Map<string, number>();
  const positionOf = (path: string): number => {
    if (!positions.has(path)) positions.set(path, positions.size);
    return positions.get(path) ?? 0;
  };
  const loops: TouchedLoop[] = [];
  for (const [loop, { id, prompt, startedAt, items }] of outline.loops.entries()) {
    const calls: Touch[] = [];
    const add = (call: OutlineItem, item: number, relayed?: Touch["relayed"]): void => {
      const { tool, pullRequests } = call;
      const commits = commitsMadeBy(call);
      const edited = tool?.writes || call.changed ? filesWritten(call) : undefined;
      const shell = filesWrittenByCommand(call);
      if (!edited?.length && !shell && !commits && !pullRequests) return;
      calls.push({
        item,
        hash: hashOfText(tool?.callId ?? ""),
        relayed,
        at: call.at ?? startedAt,
        tool: call.label,
        edited: edited?.map(positionOf),
        shell: shell?.map(positionOf),
        committed: commits && call.committed?.map(positionOf),
        commits,
        pullRequests,
      });
    };
    items.forEach((call, item) => {
      if (call.tool) add(call, item);
      call.relayed?.forEach((one, position) => add(one, item, { position, agentId: one.agentId }));
    });
    if (calls.length > 0) loops.push({ loop, id, prompt, calls });
  }
  return { paths: [...positions.keys()], loops };
}
