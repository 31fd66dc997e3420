import { X } from "lucide-react";
import { type ReactNode, use, useEffect } from "react";
import { flushSync } from "react-dom";
import { inert } from "../../shared/text/inert.ts";
import { pathEnd } from "../../shared/text/path-end.ts";
import { useCommand } from "../commands/registry.ts";
import { MissingMachines } from "../machines/MissingMachines.tsx";
import { Overview } from "../overview/Overview.tsx";
import { SessionPane } from "../session/SessionPane.tsx";
import { useSession, useSourceLabel } from "../store/catalog.ts";
import {
  closePane,
  PaneContext,
  switchPanes,
  useHasPaneFocus,
  useHome,
  useSelectedKey,
} from "../store/selection.ts";
import { IconButton } from "../ui/Button.tsx";
import { Fallback } from "./Fallback.tsx";
import { focusPane, reclaimFocus } from "./pane-focus.ts";
import { Usage } from "./reading-panes.tsx";

/** A session or the overview. It has a side only while there are two. */
export function CentrePane({ side }: { side: "Left" | "Right" | undefined }): ReactNode {
  const paneId = use(PaneContext);
  const key = useSelectedKey();
  const session = useSession(key);
  const source = useSourceLabel(session?.source ?? "");
  const home = useHome().view === "usage" ? <Usage /> : <Overview />;
  const hasFocus = useHasPaneFocus();
  useEffect(() => {
    // The keyboard must not stay behind in the pane that commands no longer act on.
    if (hasFocus && side) reclaimFocus("centre");
  }, [hasFocus, side]);

  function close(): void {
    // A sidebar that has room again would take the focus that this pane drops.
    const hadKeyboard = document.activeElement?.closest("main");
    flushSync(() => closePane(paneId ?? 0));
    (hadKeyboard ? focusPane : reclaimFocus)("centre");
  }
  useCommand("close-side", side ? close : null);
  useCommand("other-side", side ? () => focusPane("other") : null);

  return (
    <section
      className="pane"
      aria-label={side && `${side} side`}
      data-pane={hasFocus ? "centre" : "other"}
      tabIndex={-1}
      onFocus={hasFocus ? undefined : switchPanes}
    >
      {side && (
        <div className="pane-tab">
          <span className="truncate">
            {key === undefined
              ? "All sessions"
              : session?.repository
                ? inert(pathEnd(session.repository))
                : source}
          </span>
          <IconButton icon={X} label={`Close the ${side.toLowerCase()} side`} onClick={close} />
        </div>
      )}
      {key === undefined && <MissingMachines />}
      <Fallback resetBy={key}>{key === undefined ? home : <SessionPane sessionKey={key} />}</Fallback>
    </section>
  );
}
