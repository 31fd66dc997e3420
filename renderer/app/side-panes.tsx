import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import { useLayout } from "../store/layout.ts";

type Side = "sidebar" | "inspector";

const MIN_PX = 250;
const MAX_PX = 720;
const KEY_STEPS_PX: Record<string, number> = { ArrowLeft: -24, ArrowRight: 24 };

/** It has the width that the person chose, or less while the window is too narrow for that. */
export function SidePane({ side, children }: { side: Side; children: ReactNode }): ReactNode {
  const flexBasis = useLayout((state) => state.widthsPx[side]);
  return (
    <div id={`${side}-pane`} className="pane pane-side" data-pane={side} tabIndex={-1} style={{ flexBasis }}>
      {children}
    </div>
  );
}

/** Resizes a side pane by drag or arrow keys. */
export function Divider({ side }: { side: Side }): ReactNode {
  const widthPx = useLayout((state) => state.widthsPx[side]);

  function moveTo(x: (edge: number) => number): void {
    const pane = document.getElementById(`${side}-pane`)?.getBoundingClientRect();
    if (!pane) return;
    const wanted = side === "sidebar" ? x(pane.right) - pane.left : pane.right - x(pane.left);
    const px = Math.round(Math.max(MIN_PX, Math.min(MAX_PX, wanted)));
    useLayout.setState(({ widthsPx }) => ({ widthsPx: { ...widthsPx, [side]: px } }));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = KEY_STEPS_PX[event.key];
    if (step && !event.altKey) moveTo((edge) => edge + step);
  }

  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent): void {
    if (currentTarget.hasPointerCapture(pointerId)) moveTo(() => clientX);
  }

  return (
    <div
      className="pane-divider"
      role="separator"
      aria-label={`Resize the ${side}`}
      aria-orientation="vertical"
      aria-controls={`${side}-pane`}
      aria-valuemin={MIN_PX}
      aria-valuemax={MAX_PX}
      aria-valuenow={widthPx}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={onPointerMove}
    />
  );
}
