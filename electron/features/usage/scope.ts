import type { Input } from "../../../shared/ipc/contract.ts";
import { type Dimension, UNKNOWN_MODEL } from "../../../shared/model/usage.ts";
import { mondayOf } from "../../../shared/text/calendar.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Session } from "../../catalog/session/session.ts";
import { workFilterOf } from "../../catalog/usage/work-filter.ts";
import type { Place } from "./session-spend.ts";

export type ValueOf = (session: Session, place: Place) => string | null;

export type Scope = {
  valueOf: Record<Dimension, ValueOf>;
  takesSession: (session: Session) => boolean;
  takes: (session: Session, place: Place) => boolean;
};

/** What a question is about, and how its work is told apart. A sub-agent goes with its parent. */
export function scopeOf(question: Omit<Input<"lostCaches">, "limit">, catalog: Pick<Catalog, "get">): Scope {
  const { firstDay, lastDay, where = {}, timeZone: _zone, elsewhere: _elsewhere, ...filter } = question;
  const byDay = (name: (day: string) => string): ValueOf => {
    const names = new Map<string, string>();
    return (_session, { day }) => {
      if (!names.has(day)) names.set(day, name(day));
      return names.get(day) ?? null;
    };
  };
  const valueOf: Scope["valueOf"] = {
    day: (_session, { day }) => day,
    week: byDay(mondayOf),
    month: byDay((day) => day.slice(0, "YYYY-MM".length)),
    model: (_session, { model }) => model ?? UNKNOWN_MODEL,
    project: ({ summary }) => summary.repository ?? summary.project ?? summary.agent,
    source: ({ summary }) => summary.source,
    session: ({ key }) => key,
    machine: () => null,
    status: (_session, { fate }) => fate.status,
    cause: (_session, { fate }) => fate.cause,
  };
  const conditions = Object.entries(where).map(([name, value]) => ({
    of: valueOf[name as Dimension],
    value,
  }));
  const { takesSession, takesFate } = workFilterOf(filter, catalog);
  return {
    valueOf,
    takesSession,
    takes: (session, place) =>
      (firstDay === undefined || place.day >= firstDay) &&
      (lastDay === undefined || place.day <= lastDay) &&
      takesFate(place.fate) &&
      conditions.every(({ of, value }) => of(session, place) === value),
  };
}
