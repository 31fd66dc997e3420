import "./notice.css";
import { CircleAlert, Info, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../../shared/problem.ts";
import { problemText } from "./problem-text.ts";
import type { ShownStatus } from "./StatusBadge.tsx";

type Props = { icon?: LucideIcon; tone?: ShownStatus; role?: "alert" | "status"; children: ReactNode };

/** One line of news in a tinted box. */
export function Notice({ icon: Icon = Info, tone = "empty", role, children }: Props): ReactNode {
  return (
    <div className="notice" data-status={tone} role={role}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

export function ProblemNotice({ problem }: { problem: Problem }): ReactNode {
  return (
    <Notice icon={CircleAlert} tone="failed" role="alert">
      {problemText(problem)}
    </Notice>
  );
}
