import pLimit from "p-limit";
import { type Ask, askThrough } from "../../shared/ipc/ask.ts";
import { type Client, type Handlers, type Input, serviceContract } from "../../shared/ipc/contract.ts";
import { dispatch } from "../../shared/ipc/dispatch.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { createCatalog } from "../catalog/create-catalog.ts";
import { browseHandlers } from "../features/browse/handlers.ts";
import { changesHandlers } from "../features/changes/handlers.ts";
import { inboxHandlers } from "../features/inbox/handlers.ts";
import { Inbox } from "../features/inbox/inbox.ts";
import { inspectHandlers } from "../features/inspect/handlers.ts";
import { Archive } from "../features/marks/archive.ts";
import { ShownCopies } from "../features/marks/shown-copies.ts";
import { searchHandlers } from "../features/search/handlers.ts";
import { usageHandlers } from "../features/usage/handlers.ts";
import type { Host } from "../files/host.ts";
import { maskText } from "../masking/mask.ts";
import { maskedCatalog } from "../masking/masked-catalog.ts";
import { SecretReader } from "../masking/secret-reader.ts";
import { UserData } from "../user-data/user-data.ts";
import { FolderChoice } from "./folder-choice.ts";
import { ProjectScope } from "./project-scope.ts";
import type { ServiceOptions } from "./service-types.ts";

/** Each of these only reads, and only through the catalog. */
const METHODS = [
  "sessions",
  "findKey",
  "session",
  "page",
  "wholeItem",
  "search",
  "inspect",
  "handoff",
  "sessionChanges",
  "diffs",
  "blameFile",
  "blameCommit",
  "inbox",
  "usage",
] as const;
const CONTRACT = Object.fromEntries(METHODS.map((name) => [name, serviceContract[name]]));

export type MaskedMethod = (typeof METHODS)[number];

export type MaskedOptions = Pick<ServiceOptions, "dirs" | "demo"> & {
  /** Where it was started. */
  folder: string;
  /** Not only the sessions of that folder's project. */
  seesAll: boolean;
};

/** The sessions as they are at one moment. */
export type History = {
  ask: Ask<MaskedMethod>;
  blameTarget: (name: string) => Input<"blameFile">;
  /** How many files could not be read. Nothing tells which project such a file is of. */
  unreadableCount: number;
};

/**
 * The service for a model: one project's sessions, masked. It has no part that writes to a session, not even one
 * that saves a journal. It looks at the folders anew for each visit, and between visits holds only the secrets.
 */
export class MaskedService {
  readonly #options: MaskedOptions;
  readonly #host: Host;
  readonly #report: (error: unknown) => void;
  readonly #secretReader: SecretReader;
  readonly #oneAtATime = pLimit(1);

  constructor(options: MaskedOptions, host: Host, report: (error: unknown) => void) {
    this.#options = options;
    this.#host = host;
    this.#report = report;
    this.#secretReader = new SecretReader(host.dataDir);
  }

  visit<T>(use: (history: History) => Promise<T>): Promise<T> {
    return this.#oneAtATime(async () => {
      const { dirs, demo, folder, seesAll } = this.#options;
      const host = this.#host;
      const userData = new UserData(host);
      await using whole: Catalog = createCatalog({
        host,
        watch: false,
        report: this.#report,
        marksOf: (one) => ({ ...userData.marksOf(one), ...(archive.has(one) && { archived: true }) }),
        prices: () => userData.settings().prices,
        copiesToShow: (paths) => copies.list(paths),
        onChange: (key) => key === undefined || archive.sessionChanged(key),
      });
      const [archive, copies] = [new Archive(whole, userData), new ShownCopies(whole, userData)];
      await using folders = new FolderChoice({ dirs, demo, watch: false }, whole, userData);
      await folders.start();

      const scope = new ProjectScope(folder, host);
      const visible = seesAll ? whole.sessions() : scope.sessionsAmong(whole.sessions());
      const catalog = await maskedCatalog(whole, visible, this.#secretReader);
      const handlers = handlersOf(catalog, userData);
      const otherProjects = seesAll ? visible.flatMap(({ summary }) => summary.project ?? []) : [];
      const client: Client = { emit() {}, left: new AbortController().signal };
      return await use({
        ask: askThrough((method, input) => dispatch(CONTRACT, handlers, { method, input, client })),
        blameTarget: (name) => scope.blameTarget(name, [...new Set(otherProjects)]),
        unreadableCount: whole.problems().length + visible.length - catalog.sessions().length,
      });
    });
  }
}

function handlersOf(catalog: Catalog, userData: UserData): Handlers<MaskedMethod> {
  const changes = changesHandlers(catalog);
  return {
    ...browseHandlers(catalog),
    ...searchHandlers(catalog),
    ...inspectHandlers(catalog),
    ...inboxHandlers(new Inbox(catalog, userData), catalog, userData),
    ...usageHandlers(catalog, userData),
    ...changes,
    // A log keeps a diff's lines apart, and some secrets show only once they are together.
    diffs: async (input, client) =>
      (await changes.diffs(input, client)).map((diff) => diff && { ...diff, text: maskText(diff.text) }),
  };
}
