import { posix } from "node:path";
import type { Input } from "../../../shared/ipc/contract.ts";
import type { Blame } from "../../../shared/model/changes.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { fullPath, isAbsolute, Places } from "../../catalog/changes/places.ts";
import {
  commitsNamed,
  filesOf,
  latestFirst,
  ownTouches,
  type TouchedFile,
  type TouchedSession,
} from "../../catalog/changes/touched.ts";
import { DiffReader } from "./diff-reader.ts";
import { inGoneCheckouts, type LoggedFile, type PlacedFile } from "./gone-checkouts.ts";
import { beforeMove } from "./moved-files.ts";
import { addressOf } from "./session-changes.ts";
import { ignoringWhiteSpace, type PresentLine, writerTest } from "./wrote-line.ts";

export async function blameCommit(catalog: Catalog, sha: string): Promise<Blame[]> {
  await catalog.settled();
  return commitsNamed(await ownTouches(catalog, catalog.sessions()), sha)
    .sort(latestFirst)
    .map((one) => ({
      ...addressOf(one),
      prompt: one.loop.prompt,
      how: "committed",
      sha: one.sha,
      subject: one.subject,
    }));
}

export async function blameFile(catalog: Catalog, { line, ...target }: Input<"blameFile">): Promise<Blame[]> {
  await catalog.settled();
  const { own, moved } = await touchesOfFile(catalog, target);
  const touches = own.sort(latestFirst);
  const byLoop = Map.groupBy(touches, ({ loop }) => loop);
  const blamed = line
    ? await writerOf(catalog, touches, line)
    : [...byLoop.values()].flatMap((all) => all[0] ?? []);
  if (blamed.length > 0 || !line || !moved) return blamed.map(blameOf);
  return (await writerOf(catalog, await moved(), line)).map((one) =>
    Object.assign(blameOf(one), { isMoved: true }),
  );
}

function blameOf(touch: TouchedFile): Blame {
  return { ...addressOf(touch), prompt: touch.loop.prompt, how: touch.how, path: touch.path };
}

/** `moved` finds the edits that the file had at another path. */
type FileTouches = { own: TouchedFile[]; moved?: () => Promise<TouchedFile[]> };

async function touchesOfFile(catalog: Catalog, { path, found }: Input<"blameFile">): Promise<FileTouches> {
  const sessions = catalog.sessions();
  const given = fullPath(path).normalize();
  const onDisk = (found?.paths ?? (isAbsolute(given) ? [path] : [])).map((one) => fullPath(one));
  const spellings = onDisk.map((one) => one.normalize());
  const places = new Places(sessions, catalog.host);
  const touched = await ownTouches(catalog, sessions);
  const namesakesOf = (paths: string[]): PlacedFile[] => {
    const names = paths.map((one) => posix.basename(one));
    const isNamesake = (logged: string): boolean => {
      const composed = logged.normalize();
      return names.some((name) => composed.endsWith(name));
    };
    return touched
      .flatMap((one) => filesOf(one, isNamesake))
      .map((touch) => ({ ...touch, path: touch.path.normalize(), place: places.ofLogged(touch.path) }));
  };
  const namesakes = namesakesOf([given, ...spellings]);

  const wanted = onDisk.map((one) => places.of(one));
  const exact = namesakes.filter(
    (one) => spellings.includes(one.path) || wanted.some(({ inMain }) => inMain === one.place.inMain),
  );
  const home = wanted.find(({ repository }) => repository !== null)?.repository;
  if (found?.inCheckout !== undefined) {
    const inCheckout = fullPath(found.inCheckout).normalize();
    const gone = namesakes.filter(
      ({ path: logged, place: { repository, path: inOwn } }) =>
        !spellings.includes(logged) &&
        logged.endsWith(`/${inCheckout}`) &&
        (!repository || (repository !== home && inCheckout.endsWith(inOwn) && !places.isOnDisk(repository))),
    );
    const file = { spellings, inCheckout, home, text: found.text };
    const everyFile = (): LoggedFile[] =>
      touched.flatMap(({ session, paths }) =>
        paths
          .map((logged) => fullPath(logged, session.summary.project).normalize())
          .map((logged) => ({ path: logged, place: places.of(logged) })),
      );
    const own = [...exact, ...(await inGoneCheckouts(catalog, gone, file, exact, everyFile))];
    const moved = (): Promise<TouchedFile[]> => {
      const first = own.toSorted(latestFirst).at(-1);
      const paths = [inCheckout, ...(first ? pathBefore(first, touched) : [])];
      // The file cannot have come from what was written after it was here, however alike they are.
      const earlier = namesakesOf(paths).filter(({ at }) => !first || at <= first.at);
      return beforeMove(catalog, earlier, file);
    };
    return { own, moved };
  }
  if (exact.length > 0 || found?.text !== undefined) return { own: exact };
  const ending = isAbsolute(given) ? [] : namesakes.filter((one) => `/${one.path}`.endsWith(`/${given}`));
  const likeliest = [
    ending.filter(({ place }) => place.repository === home),
    ending.filter(({ place }) => place.path === given),
  ];
  return { own: likeliest.find((some) => some.length > 0) ?? ending };
}

/** What a call named just before this file, which is the former name if it was a move. */
function pathBefore({ session, call, how, file }: TouchedFile, touched: TouchedSession[]): string[] {
  const path = touched.find((one) => one.session === session)?.paths[call[how]?.[file - 1] ?? -1];
  return path === undefined ? [] : [fullPath(path).normalize()];
}

async function writerOf(catalog: Catalog, touches: TouchedFile[], line: PresentLine): Promise<TouchedFile[]> {
  using reader = new DiffReader(catalog);
  const wrote = writerTest(line);
  for (const touch of touches) {
    const diff = touch.how === "edited" && (await reader.read({ ...addressOf(touch), file: touch.file }));
    if (diff && wrote(diff) && wrote(await ignoringWhiteSpace(diff))) return [touch];
  }
  return [];
}
