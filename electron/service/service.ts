import { type Handlers, serviceContract, type ServiceMethod } from "../../shared/ipc/contract.ts";
import { dispatch } from "../../shared/ipc/dispatch.ts";
import type { CatalogChanges } from "../../shared/model/library.ts";
import type { FileProblem } from "../../shared/model/session.ts";
import { ProblemError, toProblem } from "../../shared/problem.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { createCatalog } from "../catalog/create-catalog.ts";
import { loopHashesOf } from "../catalog/session/loop-hashes.ts";
import { browseHandlers } from "../features/browse/handlers.ts";
import { changesHandlers } from "../features/changes/handlers.ts";
import { doctorHandlers } from "../features/doctor/handlers.ts";
import { Edits } from "../features/edits/edits.ts";
import { exportHandlers } from "../features/export/handlers.ts";
import { Alerts } from "../features/inbox/alerts.ts";
import { inboxHandlers } from "../features/inbox/handlers.ts";
import { Inbox } from "../features/inbox/inbox.ts";
import { inspectHandlers } from "../features/inspect/handlers.ts";
import { Archive } from "../features/marks/archive.ts";
import { copyHandlers } from "../features/marks/copy-handlers.ts";
import { KeepEverySession } from "../features/marks/keep-every-session.ts";
import { MovedFiles } from "../features/marks/moved-files.ts";
import { ShownCopies } from "../features/marks/shown-copies.ts";
import { Stars } from "../features/marks/stars.ts";
import { tidyHandlers } from "../features/marks/tidy-handlers.ts";
import { overviewHandlers } from "../features/overview/handlers.ts";
import { JournalRecovery } from "../features/recordings/recovery.ts";
import { resumeHandlers } from "../features/resume/handlers.ts";
import { searchHandlers } from "../features/search/handlers.ts";
import { settingsHandlers, withMachines } from "../features/settings/handlers.ts";
import { traceHandlers } from "../features/traces/handlers.ts";
import { usageHandlers } from "../features/usage/handlers.ts";
import type { Host } from "../files/host.ts";
import { SOURCES } from "../sources/registry.ts";
import { startBackgroundTasks } from "./background-tasks.ts";
import { ChangeNotifier } from "./change-notifier.ts";
import { Clients } from "./clients.ts";
import { FirstScreen } from "./first-screen.ts";
import { FolderChoice } from "./folder-choice.ts";
import { UserDataWithHubPrices } from "./hub-prices.ts";
import { IdleCollector } from "./idle-collector.ts";
import { readFamily } from "./read-family.ts";
import type { Emit, Service, ServiceOptions } from "./service-types.ts";

/** Puts the catalog and the features together. Window, browser and command line all call this. */
export function createService(options: ServiceOptions, host: Host, emit: Emit): Service {
  const { watch } = options;
  const tell = (text: string): void => emit({ type: "message", text });
  const report = (error: unknown): void => tell(toProblem(error).message);
  const isReading = (): boolean => catalog.progress()?.phase === "reading";
  const resources = new AsyncDisposableStack();
  const userData = new UserDataWithHubPrices(host, (identities) => {
    const sessions = identities.flatMap(({ source, id }) => catalog.withId(source, id));
    catalog.restate(sessions);
    for (const { key } of sessions) archive.sessionChanged(key);
    emit({ type: "user-data-changed" });
  });
  const notifier = new ChangeNotifier(emit, isReading, libraryState);
  const firstScreen = watch ? resources.use(new FirstScreen()) : undefined;
  const catalog: Catalog = createCatalog({
    host,
    watch,
    firstScreen: options.hasWindow ? firstScreen?.drawn : undefined,
    report,
    marksOf: (session) => ({ ...userData.marksOf(session), ...(archive.has(session) && { archived: true }) }),
    prices: () => userData.settings().prices,
    copiesToShow: (paths) => shownCopies.list(paths),
    onChange(key) {
      notifier.changed(key);
      if (key !== undefined) archive.sessionChanged(key);
      if (key !== undefined && watch) alerts.sessionChanged(key);
      if (key !== undefined && watch) keeping.sessionChanged(key);
    },
  });
  const archive = new Archive(catalog, userData);
  const folders = resources.use(new FolderChoice(options, catalog, userData));
  resources.use(catalog);
  const recovery = resources.use(new JournalRecovery(catalog, tell));
  const inbox = new Inbox(catalog, userData);
  const alerts = new Alerts(catalog, inbox, emit);
  const shownCopies = new ShownCopies(catalog, userData);
  const movedFiles = new MovedFiles(catalog, userData, () => folders.usual);
  const stars: Stars = new Stars(catalog, userData, movedFiles, (path) => keeping.covers(path));
  const keeping = new KeepEverySession(catalog, userData, stars, () => folders.usual);
  const edits = new Edits(catalog, userData, stars);
  const setupProblems = (): FileProblem[] => [...userData.problems(), ...folders.problems()];

  function libraryState(): Pick<CatalogChanges, "progress" | "problems" | "folders" | "demo"> {
    const problems = [...catalog.problems(), ...setupProblems()];
    return { progress: catalog.progress(), problems, folders: folders.listed, demo: folders.demo };
  }

  async function settingsChanged(): Promise<void> {
    emit({ type: "settings-changed", settings: userData.settings() });
    // Prices may have changed.
    catalog.restate(catalog.sessions());
    await folders.apply();
  }

  async function takeOthersChanges(): Promise<void> {
    userData.records.refresh();
    if (userData.reloadSettings()) await settingsChanged();
  }

  async function finishEdits({ writesTitles = true, mayRest = false } = {}): Promise<void> {
    await edits.recoverCrashes();
    await movedFiles.follow();
    if (writesTitles) await edits.writePendingTitles();
    await stars.updateCopies(mayRest);
  }

  /** A command that answers once does the background's work before it answers. */
  async function startOnce(): Promise<void> {
    await recovery.saveSmall().catch(report);
    await folders.start().catch(report);
    await recovery.saveAll().catch(report);
    await finishEdits({ writesTitles: false }).catch(report);
  }

  function startWatching(): Promise<void> {
    const collector = new IdleCollector();
    const tasks = [
      { everyTicks: 1, run: takeOthersChanges },
      { everyTicks: 1, run: () => collector.check() },
      { everyTicks: 1, run: () => isReading() || recovery.saveIfDue() },
      { everyTicks: 1, run: () => isReading() || alerts.check() },
      { everyTicks: 3, run: () => isReading() || finishEdits({ mayRest: true }), mustFinish: true },
      { everyTicks: 1, run: () => isReading() || keeping.copySome(), mustFinish: true },
    ];
    resources.use(startBackgroundTasks(tasks, report));
    return folders.start().catch(report);
  }

  const clients = new Clients(emit);
  const ready = watch ? startWatching() : startOnce();
  const handlers: Handlers<ServiceMethod> = {
    changes({ since }) {
      const state = libraryState();
      notifier.noteGiven(state);
      const changes = {
        ...catalog.changesSince(since),
        ...state,
        sources: SOURCES.map(({ name, label }) => ({ name, label })),
      };
      firstScreen?.noteAnswer(changes);
      return changes;
    },
    progress: () => catalog.progress(),
    machines: () => [],
    loopHashes: ({ keys }) =>
      keys
        .flatMap((key) => catalog.get(key) ?? [])
        .map((one) => ({ key: one.key, loops: loopHashesOf(one) })),
    ...doctorHandlers(catalog, setupProblems),
    ...browseHandlers(catalog),
    ...edits.handlers,
    ...stars.handlers,
    ...tidyHandlers(catalog, userData, archive),
    ...copyHandlers(catalog, userData, stars, keeping),
    ...inspectHandlers(catalog),
    ...changesHandlers(catalog),
    ...resumeHandlers(catalog, userData),
    ...exportHandlers(catalog),
    ...searchHandlers(catalog),
    ...overviewHandlers(catalog),
    ...traceHandlers(catalog, userData),
    ...usageHandlers(catalog, userData),
    ...inboxHandlers(inbox, catalog, userData),
    ...settingsHandlers(userData, settingsChanged),
    async openDemo() {
      await folders.openDemo();
      notifier.changed();
      return null;
    },
    async closeDemo() {
      await folders.closeDemo();
      notifier.changed();
      return null;
    },
  };

  return {
    catalog,
    ready,
    firstScreen: firstScreen?.drawn,
    finishEdits: () => finishEdits(),
    readFamily: (path, withElders) => readFamily(catalog, path, withElders ? folders.usual : null),
    settings: () => userData.settings(),
    machines: () => (options.dirs || folders.demo ? [] : userData.settings().machines),
    keptMachines: () => (userData.problems().length > 0 ? undefined : userData.settings().machines),
    usePrices(prices) {
      userData.hubPrices = prices;
      catalog.restate(catalog.sessions());
    },
    handlers,
    call: (method, input, clientId = 0) =>
      dispatch(serviceContract, handlers, { method, input, client: clients.get(clientId) }),
    leave: (clientId) => clients.leave(clientId),
    keyAt(path) {
      const [session] = catalog.at(path);
      if (session) return session.key;
      const problem = catalog.problems().find((candidate) => candidate.path === path);
      throw new ProblemError(
        "not-a-session",
        problem?.message ?? `${path} is not a session. To list a folder, use --dir.`,
      );
    },
    async openPath(path) {
      await ready;
      await folders.add(path);
      const [session] = catalog.at(path);
      const problem = catalog.problems().find((candidate) => candidate.path === path);
      if (session) emit({ type: "navigate", key: session.key });
      else if (problem) tell(problem.message);
    },
    async addFolder(path) {
      await userData.changeSettings((old) => ({ ...old, folders: [...new Set([...old.folders, path])] }));
      await settingsChanged();
      return userData.settings();
    },
    async changeMachines(change) {
      await userData.changeSettings((old) => withMachines(old, change));
      await settingsChanged();
      return userData.settings();
    },
    pathOf(key) {
      const session = catalog.get(key);
      if (!session) throw new ProblemError("not-found", `There is no session ${key}.`);
      return session.path;
    },
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}
