import type { ReactNode } from "react";

type Props = {
  title: string;
  /** Follows the title, in place of the count. */
  remark?: ReactNode;
  count?: number;
  /** Left out while it is too early to say that there is nothing. */
  empty?: string;
  action?: ReactNode;
  "aria-label"?: string;
  children: ReactNode;
};

export function OverviewBox({ title, remark, count, empty, action, children, ...section }: Props): ReactNode {
  return (
    <section className="overview-box" {...section}>
      <div className="overview-box-title">
        <h2>
          {title} <span className="muted">{remark ?? (count === 0 && !empty ? undefined : count)}</span>
        </h2>
        {count === 0 ? <p className="overview-none">{empty}</p> : action}
      </div>
      {count !== 0 && children}
    </section>
  );
}
