import { existsSync, rmSync } from "node:fs";
import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Handlers } from "../../../shared/ipc/contract.ts";
import type { markMethods } from "../../../shared/ipc/methods/marks.ts";
import type { EditNotice } from "../../../shared/model/edits.ts";
import { ProblemError, toProblem } from "../../../shared/problem.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { homeOf } from "../../catalog/origin.ts";
import { lineageOf } from "../../catalog/session/family.ts";
import type { Session } from "../../catalog/session/session.ts";
import { isOfDemo } from "../../files/demo-folder.ts";
import { FileInUse } from "../../files/writers.ts";
import type { Parts, SessionRecord, Star } from "../../user-data/records.ts";
import { isStarred, type UserData } from "../../user-data/user-data.ts";
import { familyVersion, holdsAnothersStar, isFollowed, StarCopy } from "./star-copy.ts";
import { hasMoved, type MovedFiles } from "./moved-files.ts";
import { copyNotices, differenceOf } from "./notices.ts";

/** One click must not destroy the only copy of anything. */
const GRACE_MS = 24 * 60 * 60_000;
/** While no session changes, looking at the stars' other files may take this share of the time. */
const IDLE_SHARE = 0.003;
const MAX_IDLE_PAUSE_MS = 60_000;

/** Stars, and the copies that they keep. */
export class Stars {
  readonly handlers: Handlers<keyof typeof markMethods>;
  readonly #catalog: Catalog;
  readonly #userData: UserData;
  readonly #movedFiles: MovedFiles;
  readonly #isKeptAnyway: (path: string) => boolean;
  /** Why a copy last failed to follow its original, by the record's uuid. */
  readonly #failures = new Map<string, string>();
  /** When any process changes one of these, the catalog has to ask again which copies to show. */
  #starsAsListed: SessionRecord[];
  #idle = { revision: NaN, until: 0 };

  constructor(
    catalog: Catalog,
    userData: UserData,
    movedFiles: MovedFiles,
    isKeptAnyway: (path: string) => boolean,
  ) {
    this.#movedFiles = movedFiles;
    this.#isKeptAnyway = isKeptAnyway;
    this.#catalog = catalog;
    this.#userData = userData;
    this.#starsAsListed = userData.records.all().filter(({ star }) => star);
    this.handlers = {
      star: ({ key, starred }) =>
        this.#change(key, (session) => (starred ? this.#star(session) : this.#unstar(session))),
      replaceCopy: ({ key }) => this.#change(key, (session) => this.#replaceCopy(session)),
    };
  }

  /** Brings every star's copy up to date, and deletes those whose day of grace is over. */
  async updateCopies(mayRest: boolean): Promise<void> {
    const { records } = this.#userData;
    records.refresh();
    // What is damaged or newer is reported with the catalog's problems, and never acted on.
    if (records.obstacle) return;
    const stars = (): SessionRecord[] => records.all().filter(isFollowed);
    if (stars().length > 0) {
      await this.#catalog.settled();
      await this.#movedFiles.follow();
    }
    const [revision, startMs] = [this.#catalog.revision(), performance.now()];
    if (!mayRest || revision !== this.#idle.revision || startMs >= this.#idle.until) {
      for (const record of stars()) {
        await this.#maintain(record);
        await letOthersRun();
      }
      const pauseMs = Math.min((performance.now() - startMs) / IDLE_SHARE, MAX_IDLE_PAUSE_MS);
      // Only a round that had nothing to copy tells what looking costs.
      this.#idle = { revision, until: revision === this.#idle.revision ? startMs + pauseMs : 0 };
    }

    const [before, now] = [this.#starsAsListed, records.all().filter(({ star }) => star)];
    this.#starsAsListed = now;
    if (now.length !== before.length || now.some((record, index) => record !== before[index]))
      await this.#catalog.refresh();
  }

  /** A copy that cannot follow is tried again in the next round, and the session's notices say why. */
  async followWrite(record: SessionRecord): Promise<void> {
    const session = this.#originalOf(record);
    // A sub-agent lies in the copy of a session above it.
    const above = session ? lineageOf(session, this.#catalog).filter((one) => one !== session) : [];
    for (const keeper of [record, ...above.flatMap((one) => this.#userData.recordOf(one) ?? [])])
      // A copy without a star would wait for a window, and a command may be all that ever runs.
      if (isFollowed(keeper) || this.#isKeptAnyway(keeper.identity.path)) await this.#maintain(keeper);
  }

  /**
   * Makes a copy without a star, or brings it up to date. Only looks at sizes and times if there is nothing to do.
   * Gives false if it is too early to tell whose file this is.
   */
  async keep(original: Session): Promise<boolean> {
    // A file that has just been moved, or is being moved, must not get a second record.
    if (await this.#movedFiles.mayGetMarks(original)) return false;
    const task = (): (() => Promise<unknown>) | undefined => {
      const record = this.#userData.recordFor(original);
      if (record.intent || this.#staysDeleted(record, original)) return undefined;
      if (!record.star || record.star.unstarredAt !== undefined)
        return () => this.#star(original, "unstarred");
      if (isFollowed(record)) return undefined;
      const isBehind = hasMoved(record, original) || this.#copyFor(record, original).isBehind();
      return isBehind ? () => this.#update(record, original, false) : undefined;
    };
    if (task()) await this.#withStarLock(original.summary, async () => task()?.());
    const record = this.#userData.recordOf(original);
    if (record && !isFollowed(record)) this.#failures.delete(record.uuid);
    return true;
  }

  /** Gives false, and deletes nothing, if the copy may hold what exists nowhere else and that was not confirmed. */
  async deleteCopy({ uuid, identity }: SessionRecord, evenIfOnly: boolean): Promise<boolean> {
    await this.#catalog.settled();
    const isDeleted = await this.#withStarLock(identity, async () => {
      const record = this.#userData.records.get(uuid);
      if (!record?.star) return true;
      if (!evenIfOnly && !(await this.#isSpare(record))) return false;
      const original = this.#originalOf(record);
      const keepsStar = isStarred(record) && (original !== undefined || existsSync(record.identity.path));
      await this.#deleteCopy(record, {
        star: keepsStar ? { sessions: [] } : undefined,
        copyDeletedAt: original && familyVersion(this.#catalog, original),
      });
      return true;
    });
    await this.#catalog.refresh();
    return isDeleted;
  }

  noticesOf(session: Session): EditNotice[] {
    const notices = copyNotices(this.#catalog, this.#userData, session);
    const failure = this.#failures.get(this.#userData.recordOf(session)?.uuid ?? "");
    return failure ? [...notices, `The kept copy is behind. ${failure}`] : notices;
  }

  async #change(key: string, work: (session: Session) => Promise<void>): Promise<null> {
    // Until every file is read, a copy may have the key of the file that is meant.
    await this.#catalog.settled();
    const find = async (): Promise<Session> => {
      const known = this.#catalog.get(key);
      return known && existsSync(known.path) ? known : (await this.#catalog.open(key)).listed;
    };
    await this.#withStarLock((await find()).summary, async () => work(await find()));
    await this.#catalog.refresh();
    return null;
  }

  #withStarLock<T>({ source, id }: { source: string; id: string }, work: () => Promise<T>): Promise<T> {
    return this.#userData.exclusively(`the star of ${source}:${id}`, work);
  }

  async #star(session: Session, as: NonNullable<Star["kept"]> = "starred"): Promise<void> {
    const userData = this.#userData;
    const before = userData.recordFor(session);
    const kept = as === "unstarred" || before.star?.kept ? as : undefined;
    const star = { sessions: [], ...before.star, unstarredAt: undefined, kept };
    const isCopy = session.origin.kind === "copy";
    const sessions = isCopy ? star.sessions : this.#copyFor({ ...before, star }, session).sessions;
    // A first copy is recorded before it is made, so that a crash leaves no folder that nothing knows of.
    const record = await userData.save(before, { star: { ...star, sessions }, copyDeletedAt: undefined });
    if (isCopy) return;
    try {
      await this.#update(record, session, false);
    } catch (error) {
      if (!before.star) await this.#deleteCopy(record);
      if (!before.star || !(error instanceof FileInUse)) throw error;
    }
  }

  async #unstar(session: Session): Promise<void> {
    const record = this.#userData.recordOf(session);
    if (!record?.star || !isStarred(record)) return;
    const isKept =
      record.star.sessions.length > 0 &&
      (record.star.kept !== undefined || this.#isKeptAnyway(record.identity.path));
    if (!isKept && (await this.#isSpare(record))) return this.#deleteCopy(record);
    const mark: Partial<Star> = isKept ? { kept: "unstarred" } : { unstarredAt: Date.now() };
    await this.#userData.records.save([
      { record, change: ({ star }) => ({ star: star && { ...star, ...mark } }) },
    ]);
  }

  /** Whether the originals hold all that the copy does. */
  async #isSpare(record: SessionRecord): Promise<boolean> {
    if (record.star?.sessions.length === 0) return true;
    const original = this.#originalOf(record);
    if (!original || !existsSync(homeOf(original))) return false;
    const compare = async (): Promise<boolean> => {
      const updated = await this.#update(record, original, false);
      return !updated.star?.differing && !this.#copyFor(updated, original).hasOnlyCopies();
    };
    // A copy that cannot be compared may hold more.
    const [check] = await Promise.allSettled([compare()]);
    return check.status === "fulfilled" && check.value;
  }

  async #replaceCopy(session: Session): Promise<void> {
    const difference = differenceOf(this.#catalog, this.#userData, session);
    if (!difference) throw new ProblemError("refused", `No kept copy differs from ${homeOf(session)}.`);
    await this.#update(difference.record, difference.original, true);
  }

  async #maintain(seen: SessionRecord): Promise<void> {
    const { uuid, identity } = seen;
    try {
      if (this.#taskFor(seen))
        await this.#withStarLock(identity, async () => this.#taskFor(this.#userData.records.get(uuid))?.());
      this.#failures.delete(uuid);
    } catch (error) {
      if (!(error instanceof FileInUse)) this.#failures.set(uuid, toProblem(error).message);
    }
  }

  /** What a record's copy needs now, if anything. */
  #taskFor(record: SessionRecord | undefined): (() => Promise<unknown>) | undefined {
    if (!record?.star || record.intent) return undefined;
    const { unstarredAt } = record.star;
    const { path } = record.identity;
    const isExpired = unstarredAt !== undefined && Date.now() - unstarredAt > GRACE_MS;
    if ((isExpired && !holdsAnothersStar(record, this.#userData)) || (isOfDemo(path) && !existsSync(path)))
      return () => this.#deleteCopy(record);
    const original = this.#originalOf(record);
    if (!original || this.#staysDeleted(record, original) || !this.#copyFor(record, original).isBehind())
      return undefined;
    if (unstarredAt === undefined) return () => this.#update(record, original, false);
    // What only the copy held may have been put back.
    return async () => (await this.#isSpare(record)) && this.#deleteCopy(record);
  }

  #staysDeleted({ copyDeletedAt }: SessionRecord, original: Session): boolean {
    return copyDeletedAt !== undefined && copyDeletedAt === familyVersion(this.#catalog, original);
  }

  async #update(record: SessionRecord, original: Session, overwrites: boolean): Promise<SessionRecord> {
    const copy = this.#copyFor(record, original);
    const state = await copy.update(overwrites);
    const current = this.#userData.currentIdentity(record, original);
    // An original that differs may be another session by now, so the record keeps the opening that it knows.
    const identity = state.differing ? { ...current, opening: record.identity.opening } : current;
    const [updated = record] = await this.#userData.records.save([
      {
        record,
        change: (now) => ({
          star: { ...now.star, ...state },
          copyDeletedAt: undefined,
          ...(isUnedited(now, record) && { identity }),
        }),
      },
    ]);
    copy.removeRenamed();
    return updated;
  }

  async #deleteCopy(record: SessionRecord, left: Partial<Parts> = { star: undefined }): Promise<void> {
    rmSync(this.#userData.keptFolder(record), { recursive: true, force: true });
    await this.#userData.save(record, left);
  }

  #originalOf(record: SessionRecord): Session | undefined {
    return this.#userData.sessionOf(record, this.#catalog);
  }

  #copyFor(record: SessionRecord, original: Session): StarCopy {
    return new StarCopy(this.#catalog, record, this.#userData.keptFolder(record), original);
  }
}

/** An edit knows better where its session is, and takes another lock than a star does. */
function isUnedited(now: SessionRecord, before: SessionRecord): boolean {
  return !now.intent && now.leftAs === before.leftAs;
}
