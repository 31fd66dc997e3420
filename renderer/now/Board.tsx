import type { ReactNode } from "react";
import { EntryCard } from "../inbox/EntryCard.tsx";
import { useIsKnown } from "../inbox/inbox-store.ts";
import { enter, useGroups } from "../inbox/rows.ts";
import { OverviewBox } from "../overview/OverviewBox.tsx";
import { SessionCard } from "../session/SessionCard.tsx";
import { Button } from "../ui/Button.tsx";
import { AgentRow } from "./AgentRow.tsx";
import { useLiveAgents } from "./use-live-agents.ts";

const MAX_ENDED = 6;

/** The running agents, and below them what stopped, asked or finished. */
export function Board(): ReactNode {
  const agents = useLiveAgents();
  const isKnown = useIsKnown("open");
  const ended = useGroups("open")
    .flatMap(({ members }) => members)
    .filter(({ entry }) => entry?.kind !== "waiting" && entry?.kind !== "stuck");
  return (
    <>
      <OverviewBox
        title="Running"
        count={agents?.length ?? 0}
        empty={isKnown && agents ? "No agent is running." : undefined}
      >
        <ul className="overview-rows">
          {agents?.map((agent) => (
            <AgentRow key={agent.key} agent={agent} />
          ))}
        </ul>
      </OverviewBox>
      <OverviewBox
        title="Since you last looked"
        count={ended.length}
        empty={isKnown ? "Nothing needs you." : undefined}
        action={
          <Button variant="quiet" command="show-inbox">
            Show all
          </Button>
        }
      >
        <div className="overview-list">
          {ended.slice(0, MAX_ENDED).map((member) => (
            <button key={member.key} type="button" onClick={() => enter(member)}>
              {member.entry ? <EntryCard entry={member.entry} /> : <SessionCard sessionKey={member.key} />}
            </button>
          ))}
        </div>
      </OverviewBox>
    </>
  );
}
