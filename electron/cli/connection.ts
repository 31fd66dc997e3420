import { type Ask, askThrough } from "../../shared/ipc/ask.ts";
import type { ServiceMethod } from "../../shared/ipc/contract.ts";
import type { AppEvent } from "../../shared/ipc/events.ts";
import type { LibraryFaults } from "../../shared/model/library.ts";
import { currentHost } from "../files/host.ts";
import { createHub } from "../hub/hub.ts";
import type { Service } from "../service/service-types.ts";
import { filesNamed } from "../service/file-named.ts";
import { warn } from "./output.ts";

export type CommonOptions = { dir?: string[]; demo?: boolean; json?: boolean };

export type Connection = AsyncDisposable &
  Pick<Service, "finishEdits" | "keyAt" | "readFamily" | "changeMachines"> & {
    ask: Ask<ServiceMethod>;
    faults: LibraryFaults;
    /** Shows how far a search has come. */
    whileSearching: <T>(search: Promise<T>) => Promise<T>;
  };

/** For a command that goes on running: the service keeps following its folders, and tells what happens. */
type Watching = { watch?: boolean; onEvent?: (event: AppEvent) => void };

type Share = { doneBytes: number; totalBytes: number };

const PROGRESS_EVERY_MS = 200;

/** The service, with its folders read, and these files too. */
export async function connect(
  options: CommonOptions,
  paths: string[] = [],
  { watch = false, onEvent }: Watching = {},
): Promise<Connection> {
  let searched: Share | null = null;
  const service = createHub(
    { dirs: options.dir ?? null, demo: options.demo ?? false, watch, opened: { paths } },
    currentHost(),
    (event) => {
      if (event.type === "message") warn(event.text);
      if (event.type === "search-progress") searched = event;
      onEvent?.(event);
    },
  );
  const ask = askThrough<ServiceMethod>(service.call);
  await withProgress(service.ready, "Reading sessions", () => ask("progress", {}));
  const faults = await ask("faults", {});
  // Any command's answer may lack sessions, titles or stars because of these.
  for (const message of faults.setup) warn(message);
  return {
    ask,
    faults,
    whileSearching: (search) => withProgress(search, "Searching", async () => searched),
    keyAt: service.keyAt,
    readFamily: service.readFamily,
    changeMachines: service.changeMachines,
    finishEdits: service.finishEdits,
    [Symbol.asyncDispose]: () => service[Symbol.asyncDispose](),
  };
}

/** How much is read around a session that is named by its file. Its sub-agents always are. */
type Surroundings = {
  /** The sessions that it descends from, which may name its secrets. */
  withElders?: boolean;
  /** Its library, so that the key which an edit prints means the same file later. */
  withLibrary?: boolean;
};

/** The service, and the key of the session that a key, a key's start or a path names. */
export async function connectTo(
  name: string,
  options: CommonOptions,
  { withElders = false, withLibrary = false }: Surroundings = {},
): Promise<Connection & { key: string }> {
  const [path] = filesNamed([name], currentHost());
  await using resources = new AsyncDisposableStack();
  const connection = resources.use(
    await (path && !withLibrary
      ? connect({ dir: [...(options.dir ?? []), path] })
      : connect(options, path ? [path] : [])),
  );
  if (path) await connection.readFamily(path, withElders);
  const key = path ? connection.keyAt(path) : await connection.ask("findKey", { name });
  const owned = resources.move();
  return { ...connection, key, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

async function withProgress<T>(
  work: Promise<T>,
  label: string,
  shareNow: () => Promise<Share | null>,
): Promise<T> {
  if (!process.stderr.isTTY) return work;
  async function draw(): Promise<void> {
    const share = await shareNow();
    const percent = share && Math.floor((100 * share.doneBytes) / Math.max(1, share.totalBytes));
    if (percent !== null) process.stderr.write(`\r\x1b[K${label}… ${percent}%`);
  }
  const timer = setInterval(() => void draw(), PROGRESS_EVERY_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
    process.stderr.write("\r\x1b[K");
  }
}
