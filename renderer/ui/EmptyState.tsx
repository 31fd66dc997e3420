import "./empty-state.css";
import { Hourglass, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

type Props = { icon: LucideIcon; title: string; actions?: ReactNode; children?: ReactNode };

/** Fills a pane that has nothing to show, and says what to do next. */
export function EmptyState({ icon: Icon, title, actions, children }: Props): ReactNode {
  return (
    <div className="empty-state">
      <Icon />
      <p className="empty-state-title">{title}</p>
      {children && <div className="empty-state-text">{children}</div>}
      {actions && <div className="empty-state-actions">{actions}</div>}
    </div>
  );
}

/** Stands in while it is too early to say that there is nothing. A short wait passes without it. */
export function Looking({ what }: { what: string }): ReactNode {
  return (
    <div className="looking">
      <EmptyState icon={Hourglass} title={`Looking for ${what}…`} />
    </div>
  );
}
