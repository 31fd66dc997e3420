import type { Handlers, Input, ServiceMethod } from "../../shared/ipc/contract.ts";
import type { AppEvent } from "../../shared/ipc/events.ts";
import type { Machine, Settings } from "../../shared/model/settings.ts";
import type { Result } from "../../shared/problem.ts";
import type { Catalog } from "../catalog/catalog.ts";

export type ServiceOptions = {
  /** Files and folders that replace the usual ones. Null for the usual ones. */
  dirs: string[] | null;
  /** Show a scratch copy of the demo sessions and nothing else. */
  demo: boolean;
  /** Keep following the folders and build the search index. Off for a command that answers once. */
  watch: boolean;
  /** A window is starting beside the service. Older sessions are read once it has drawn the newest. */
  hasWindow?: boolean;
  /** Shown as well as the folders, such as what a service that died had opened. */
  opened?: Opened;
  onOpened?: (opened: Opened) => void;
};

/** The files and folders that were opened for this run. */
export type Opened = { paths: string[]; demoCopy?: string };

/** The calls that take or give paths or commands. They are for the main process and never reach a renderer. */
export type TrustedCalls = {
  /** Shows a file or folder for this run. A file also brings a `navigate` event, or a `message` that says why not. */
  openPath: (path: string) => Promise<void>;
  addFolder: (path: string) => Promise<Settings>;
  changeMachines: (change: Input<"changeMachines">) => Promise<Settings>;
  pathOf: (key: string) => string;
  /** The key of a file's first session. */
  keyAt: (path: string) => string;
};

export type Service = AsyncDisposable &
  TrustedCalls & {
    catalog: Catalog;
    /** Resolves once the folders have been read for the first time. */
    ready: Promise<void>;
    /** When watching, resolves once a client has had the time to draw its first sessions. */
    firstScreen?: Promise<void>;
    /** Writes the pending titles that can now be written. A service that watches does so by itself. */
    finishEdits: () => Promise<void>;
    /** Reads the relatives of a file's first session too, wherever its tool puts them. */
    readFamily: (path: string, withElders: boolean) => Promise<void>;
    settings: () => Settings;
    /** The other machines that this run shows. */
    machines: () => Machine[];
    /** All that the settings name. Undefined while they cannot be read whole. */
    keptMachines: () => Machine[] | undefined;
    /** A hub's prices, in place of this machine's. */
    usePrices: (prices: Settings["prices"]) => void;
    handlers: Handlers<ServiceMethod>;
    /** Validates a call from outside. A door with several clients numbers them. */
    call: (method: string, input: unknown, clientId?: number) => Promise<Result<unknown>>;
    /** Ends what a client had running. */
    leave: (clientId: number) => void;
  };

/** To all clients, unless one is named. */
export type Emit = (event: AppEvent, clientId?: number) => void;
