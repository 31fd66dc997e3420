import type { ReactNode } from "react";
import type { Inspection } from "../../shared/model/inspection.ts";
import type { LoopAddress } from "./inspected-loop.ts";

export type SectionProps = { inspection: Inspection; address: LoopAddress };

type Props = { title: string; remark?: ReactNode; children: ReactNode };

export function Section({ title, remark, children }: Props): ReactNode {
  return (
    <section className="inspector-section" aria-label={title}>
      <div className="inspector-section-head">
        <h3>{title}</h3>
        {remark}
      </div>
      {children}
    </section>
  );
}
