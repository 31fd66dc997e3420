import "./inbox-view.css";
import { BellOff, BellRing, CheckCheck, ChevronDown, ChevronUp } from "lucide-react";
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { formatNumber } from "../../shared/text/format-count.ts";
import { ResumeButton } from "../resume/ResumeButton.tsx";
import { openSessionMenu } from "../session/session-menu.ts";
import { CARD_HEIGHT_PX, SessionCard } from "../session/SessionCard.tsx";
import { useCatalog } from "../store/catalog.ts";
import { useSelection } from "../store/selection.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Chip } from "../ui/Chip.tsx";
import { EmptyState, Looking } from "../ui/EmptyState.tsx";
import { type MenuAnchor, openMenu } from "../ui/menus.ts";
import { attempt } from "../ui/toasts.ts";
import { toggled } from "../ui/toggled.ts";
import { LINE_HEIGHT_PX } from "../ui/use-drawn-rows.ts";
import { newListPlace } from "../ui/use-steady-rows.ts";
import { VirtualTree } from "../ui/VirtualTree.tsx";
import { EntryCard, entryHeightPx, fitsOneLine } from "./EntryCard.tsx";
import { setDismissed, type Shelf, SHELVES, useInbox, useIsKnown } from "./inbox-store.ts";
import { enter, FINISHED, type Row, useInboxRows } from "./rows.ts";
import { markRead } from "./unread.ts";

const EMPTY_TITLES: Record<Shelf, string> = {
  open: "Nothing needs you",
  older: "Nothing is older than a week",
  dismissed: "Nothing is dismissed",
};

type SizedRow = Row & { isShort: boolean };

const places = {
  open: newListPlace<SizedRow>(),
  older: newListPlace<SizedRow>(),
  dismissed: newListPlace<SizedRow>(),
};

export function InboxView(): ReactNode {
  const shelf = useInbox((state) => state.shelf);
  const isKnown = useIsKnown(shelf);
  const { rows: listed, cursor } = useInboxRows();
  const tools = useRef<HTMLDivElement>(null);
  const [widthPx, setWidthPx] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWidthPx(tools.current?.offsetWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (tools.current) observer.observe(tools.current);
    measure();
    return () => observer.disconnect();
  }, []);
  const rows = useMemo(
    () =>
      listed.map((row) => ({
        ...row,
        isShort: !!row.member?.entry && fitsOneLine(row.member.entry, widthPx),
      })),
    [listed, widthPx],
  );
  const verb = shelf === "dismissed" ? "Restore" : "Dismiss";

  function showMenu({ group, member }: Row, anchor: MenuAnchor): void {
    const { sessions } = useCatalog.getState();
    const session = member && sessions.get(member.key);
    if (session)
      return openSessionMenu(
        session,
        anchor,
        member.entry ? [{ command: "dismiss-entry", label: verb }] : [],
      );
    const entries = group.members.flatMap(({ entry }) => entry ?? []);
    const action =
      group.heading === FINISHED
        ? {
            label: "Mark All as Read",
            run: () => markRead(group.members.flatMap(({ key }) => sessions.get(key) ?? [])),
          }
        : {
            label: `${verb} All ${entries.length}`,
            run: () => attempt(() => setDismissed(entries, shelf !== "dismissed")),
          };
    openMenu("Group actions", anchor, [{ entries: [action] }]);
  }

  return (
    <>
      <div ref={tools} className="sidebar-tools">
        <div className="chips" role="group" aria-label="Show">
          {(Object.keys(SHELVES) as Shelf[]).map((one) => (
            <Chip key={one} pressed={one === shelf} onClick={() => useInbox.setState({ shelf: one })}>
              {SHELVES[one]}
            </Chip>
          ))}
        </div>
      </div>
      {rows.length === 0 && !isKnown ? (
        <Looking what="entries" />
      ) : rows.length === 0 ? (
        <EmptyState icon={CheckCheck} title={EMPTY_TITLES[shelf]}>
          {shelf === "open" &&
            "An agent shows up here when it waits, is stuck, stops or asks you something. Every failed loop is under Sessions, by its status."}
        </EmptyState>
      ) : (
        <>
          <VirtualTree
            key={shelf}
            label="Inbox"
            rows={rows}
            idOf={({ group, member }) => member?.key ?? group.heading}
            heightOf={({ member, isShort }) =>
              member?.entry ? entryHeightPx(isShort) : member ? CARD_HEIGHT_PX : LINE_HEIGHT_PX
            }
            cursor={cursor}
            place={places[shelf]}
            onMove={move}
            onToggle={({ group }) =>
              useInbox.setState(({ folded }) => ({ folded: toggled(folded, group.heading) }))
            }
            onMenu={showMenu}
          >
            {drawRow}
          </VirtualTree>
          <div className="inbox-actions">
            <ResumeButton sessionKey={rows[cursor]?.member?.key} />
            <Button
              icon={shelf === "dismissed" ? BellRing : BellOff}
              command="dismiss-entry"
              disabled={!rows[cursor]?.member?.entry}
            >
              {verb}
            </Button>
            <IconButton icon={ChevronUp} label="Previous" command="previous-entry" />
            <IconButton icon={ChevronDown} label="Next" command="next-entry" />
          </div>
        </>
      )}
    </>
  );
}

function move({ group: { heading }, member }: Row): void {
  if (member) enter(member);
  else useInbox.setState({ onHeading: { heading, selection: useSelection.getState().selection } });
}

function drawRow({ group, member, isShort }: SizedRow): ReactNode {
  if (member)
    return member.entry ? (
      <EntryCard entry={member.entry} isShort={isShort} />
    ) : (
      <SessionCard sessionKey={member.key} />
    );
  return (
    <span className="tree-heading">
      <span className="truncate">{group.heading}</span>
      <span className="tree-count">{formatNumber(group.members.length)}</span>
    </span>
  );
}
