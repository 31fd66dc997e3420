import type { EditNotice } from "../../../shared/model/edits.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Session } from "../../catalog/session/session.ts";
import type { SessionRecord } from "../../user-data/records.ts";
import type { UserData } from "../../user-data/user-data.ts";
import { holdsAnothersStar } from "./star-copy.ts";

/** A star, and the session that its copy differs from. */
type Difference = { record: SessionRecord; original: Session };

/** What a person should know of a session's kept copy, or of the copy that they are reading. */
export function copyNotices(catalog: Catalog, userData: UserData, session: Session): EditNotice[] {
  const isCopy = session.origin.kind === "copy";
  const difference = differenceOf(catalog, userData, session);
  const record = userData.recordOf(session);
  const keeper = isCopy ? userData.keeperOf(session) : difference?.record;
  const [whose, which] =
    keeper?.star?.kept === "unstarred"
      ? ["The kept copy", "the copy that Loopscope kept"]
      : ["The star's copy", "the copy that a star kept"];
  const notices: EditNotice[] = [];
  if (difference && isCopy) {
    const text = `This is ${which}. Its original has since been cut short or changed.`;
    notices.push({ text, offer: { kind: "replace-copy", otherKey: difference.original.key } });
  } else if (difference) {
    const copy = catalog
      .withId(session.source.name, session.header.id)
      .find((one) => one.origin.kind === "copy" && userData.recordOf(one) === difference.record);
    const text = `${whose} differs: it holds text that this session no longer has, so it is not being updated.`;
    notices.push({ text, offer: { kind: "replace-copy", otherKey: copy?.key } });
  } else if (isCopy) {
    const isBesideOriginal = keeper?.star?.differing && userData.sessionOf(keeper, catalog);
    notices.push(`${isBesideOriginal ? "" : "The original is gone. "}This is ${which}.`);
  }
  if (record?.star?.unstarredAt !== undefined && !holdsAnothersStar(record, userData)) {
    const what =
      isCopy && !difference
        ? "This is the only copy of the session"
        : "The copy holds what exists nowhere else";
    notices.push(`${what}. Without its star it is deleted after a day.`);
  }
  return notices;
}

/** `session` may be either of the two. */
export function differenceOf(catalog: Catalog, userData: UserData, session: Session): Difference | undefined {
  const isCopy = session.origin.kind === "copy";
  for (const record of userData.records.withId(session.source.name, session.header.id)) {
    if (!record.star || (isCopy && record !== userData.recordOf(session))) continue;
    const original = record.star.differing && userData.sessionOf(record, catalog);
    if (original && (isCopy || original.key === session.key)) return { record, original };
  }
  return undefined;
}
