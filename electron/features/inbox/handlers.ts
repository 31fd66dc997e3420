import type { Handlers } from "../../../shared/ipc/contract.ts";
import type { inboxMethods } from "../../../shared/ipc/methods/inbox.ts";
import { passes } from "../../../shared/search/session-filter.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { withInheritedMarks } from "../../catalog/session/family.ts";
import type { UserData } from "../../user-data/user-data.ts";
import { dismiss } from "./dismissals.ts";
import type { Inbox } from "./inbox.ts";

export function inboxHandlers(
  inbox: Inbox,
  catalog: Catalog,
  userData: UserData,
): Handlers<keyof typeof inboxMethods> {
  return {
    inbox: ({ withOlder = false, ...filter }) =>
      inbox.entries(withOlder, ({ summary }) => passes(filter, withInheritedMarks(summary, catalog))),
    async dismiss({ ids, dismissed }) {
      await dismiss(catalog, userData, ids, dismissed);
      return null;
    },
    liveAgents: () => inbox.running(),
  };
}
