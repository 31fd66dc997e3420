import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import pLimit from "p-limit";
import type { CatalogChanges } from "../../shared/model/library.ts";
import type { FileProblem } from "../../shared/model/session.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { UserData } from "../user-data/user-data.ts";
import { makeDemoFolder } from "../files/demo-folder.ts";
import { expandHome } from "../files/host.ts";
import { SOURCES } from "../sources/registry.ts";
import { copyDemo } from "./demo.ts";
import type { Opened, ServiceOptions } from "./service-types.ts";

/** Decides which folders the catalog reads: the usual ones or those named, plus what was opened in this run, or else the demo. */
export class FolderChoice implements AsyncDisposable {
  readonly #options: ServiceOptions;
  readonly #catalog: Catalog;
  readonly #userData: UserData;
  readonly #opened: Opened;
  /** Opening and closing the demo take turns. */
  readonly #oneAtATime = pLimit(1);
  #applied: string | null = null;

  constructor(options: ServiceOptions, catalog: Catalog, userData: UserData) {
    this.#options = options;
    this.#catalog = catalog;
    this.#userData = userData;
    this.#opened = options.opened ?? { paths: [] };
  }

  start(): Promise<void> {
    return this.#options.demo ? this.openDemo() : this.apply();
  }

  /** Reads the folders again if they are no longer the same ones. */
  async apply(): Promise<void> {
    const { demoCopy, paths: opened } = this.#opened;
    const named = this.demo ? [demoCopy ?? []].flat() : this.#options.dirs;
    const resolved = (paths: string[]): string[] => paths.map((path) => this.#resolve(path));
    const asked = resolved([...(named ?? []), ...(this.demo === "opened" ? [] : opened)]);
    const folders = [...new Set([...(named ? [] : this.usual), ...asked])];
    const chosen = [...asked, "", ...folders].join("\0");
    if (chosen === this.#applied) return;
    this.#applied = chosen;
    await this.#catalog.setFolders({
      folders,
      named: asked,
      isClosed: named !== null,
      isDemo: this.demo !== undefined,
    });
  }

  /** The agents' own folders and those added in the settings, whether or not this run reads them. */
  get usual(): string[] {
    const ofSources = SOURCES.flatMap((source) => source.folders(this.#catalog.host));
    return [...ofSources, ...this.#userData.settings().folders].map((path) => this.#resolve(path));
  }

  /** The folders that are read. An added one is spelled as in the settings, so that it shows only once. */
  get listed(): string[] {
    const spellings = new Map(this.#added.map((folder) => [this.#resolve(folder), folder]));
    return this.#catalog.folders().folders.map((path) => spellings.get(path) ?? path);
  }

  /** A tool's usual folder need not exist, but a person who added one expects its sessions. */
  problems(): FileProblem[] {
    return [...new Set(this.#added.map((folder) => this.#resolve(folder)))]
      .filter(
        (path) => !existsSync(path) && !this.#catalog.problems().some((problem) => problem.path === path),
      )
      .map((path) => ({ path, message: `${path}, a folder added in the settings, does not exist.` }));
  }

  get demo(): CatalogChanges["demo"] {
    if (this.#options.demo) return "started";
    return this.#opened.demoCopy === undefined ? undefined : "opened";
  }

  async add(path: string): Promise<void> {
    this.#opened.paths = [...new Set([...this.#opened.paths, path])];
    this.#options.onOpened?.(this.#opened);
    await this.closeDemo();
    await this.apply();
  }

  openDemo(): Promise<void> {
    return this.#oneAtATime(async () => {
      if (this.#opened.demoCopy === undefined) {
        const path = await makeDemoFolder();
        this.#setDemoCopy(path);
        await copyDemo(path);
      }
      await this.apply();
    });
  }

  /** A run that was started with the demo keeps it: whoever was given its address must not get to see more. */
  closeDemo(): Promise<void> {
    return this.#oneAtATime(async () => {
      const path = this.#opened.demoCopy;
      if (path === undefined || this.#options.demo) return;
      this.#setDemoCopy(undefined);
      await this.apply();
      await rm(path, { recursive: true, force: true });
    });
  }

  get #added(): string[] {
    return this.#catalog.folders().isClosed ? [] : this.#userData.settings().folders;
  }

  #resolve(path: string): string {
    return resolve(expandHome(path, this.#catalog.host.homeDir));
  }

  #setDemoCopy(path: string | undefined): void {
    this.#opened.demoCopy = path;
    this.#options.onOpened?.(this.#opened);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // A copy that is still being written would make its folder again.
    await this.#oneAtATime(() => undefined);
    if (this.#opened.demoCopy) await rm(this.#opened.demoCopy, { recursive: true, force: true });
  }
}
