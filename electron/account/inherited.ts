// A Codex fork holds only its own end. An account has to stand for the loops that it inherits too.
import type { Body } from "../../shared/model/item.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { OpenSession } from "../catalog/session/open-session.ts";
import type { ByteRange } from "../files/log-bytes.ts";
import type { BodyLoader } from "../stores/body-loader.ts";
import { allItems, type Content, contentsOf, type InlineBody, isLineRef } from "../stores/outline.ts";

/** `inherited` says how many of its first loops lie in other logs, and names the nearest. Only a listed one is read or named. */
export type WholeSession = OpenSession & { inherited?: { loopCount: number; path?: string } };

/** The session with the loops that it inherits in front of its own, which end at `endBytes` of its log. */
export async function withInherited(
  catalog: Catalog,
  own: OpenSession,
  endBytes = Infinity,
  seen = new Set<string>(),
): Promise<WholeSession> {
  const { outline, place, summary } = own;
  const cut = outline.loops.findIndex(({ items }) => {
    const first = items.map(({ content }) => content).find(isLineRef);
    return first !== undefined && first.offsetBytes >= endBytes;
  });
  const ownLoops = cut === -1 ? outline.loops : outline.loops.slice(0, cut);
  const base = own.source.beginsIn?.(place)[0];
  const cutOwn = { ...own, outline: { ...outline, loops: ownLoops } };
  if (!base || seen.has(base.path)) return cutOwn;
  await catalog.settled();
  const listed = catalog.sessions().find(({ path }) => path === base.path);
  if (!listed) return { ...cutOwn, inherited: { loopCount: 0 } };

  const earlier = await withInherited(
    catalog,
    await catalog.open(listed.key),
    base.endBytes,
    seen.add(base.path),
  );
  const loopCount = earlier.outline.loops.length;
  const loops = [
    ...earlier.outline.loops,
    ...ownLoops.map((loop) => ({
      ...loop,
      from: loop.from && { ...loop.from, loop: loop.from.loop + loopCount },
    })),
  ];
  const contents = new Set(
    allItems(earlier.outline).flatMap((item) => [...contentsOf(item), ...(item.diffLines ?? [])]),
  );
  return {
    ...own,
    inherited: { loopCount, path: listed.summary.path },
    // All the turns are at hand, so no summary has to stand for them.
    outline: { ...outline, loops, contextStart: null },
    summary: { ...summary, loopCount: loops.length },
    loop(index) {
      const loop = index < loopCount ? earlier.loop(index) : own.loop(index - loopCount);
      return loop && { ...loop, index };
    },
    openBodies: () => new JoinedBodies(own, earlier, contents),
  };
}

/** It only passes each content to the loader of its log, which may be one that masks. */
class JoinedBodies implements BodyLoader {
  readonly #own: BodyLoader;
  readonly #earlier: BodyLoader;
  readonly #inEarlier: Set<Content | ByteRange>;

  constructor(own: OpenSession, earlier: OpenSession, inEarlier: Set<Content | ByteRange>) {
    this.#own = own.openBodies();
    this.#earlier = earlier.openBodies();
    this.#inEarlier = inEarlier;
  }

  body(content: Content): Body {
    return this.#loaderOf(content).body(content);
  }

  raw(content: InlineBody): unknown {
    return this.#loaderOf(content).raw(content);
  }

  lineText(range: ByteRange): string {
    return this.#loaderOf(range).lineText(range);
  }

  #loaderOf(content: Content | ByteRange): BodyLoader {
    return this.#inEarlier.has(content) ? this.#earlier : this.#own;
  }

  [Symbol.dispose](): void {
    this.#own[Symbol.dispose]();
    this.#earlier[Symbol.dispose]();
  }
}
