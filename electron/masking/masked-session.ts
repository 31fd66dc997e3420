import type { Body } from "../../shared/model/item.ts";
import type { OpenSession } from "../catalog/session/open-session.ts";
import type { Session } from "../catalog/session/session.ts";
import { parseJsonOrUndefined } from "../files/json-value.ts";
import type { ByteRange } from "../files/log-bytes.ts";
import type { BodyLoader } from "../stores/body-loader.ts";
import { type Content, type InlineBody, isLineRef } from "../stores/outline.ts";
import type { KnownSecrets } from "./known-secrets.ts";

/** A digest keeps only the end of a long answer, which may begin inside a secret. */
const CUT_START = /^[^]{200}\S*(?=[^]{2000})/;

/** Gives back a key only if its session may be seen. */
export type KeyFilter = (key: string | undefined) => string | undefined;

/** A copy whose every text is masked. Its key stands in for its file's path, since that file is not masked. */
export function maskedSession(session: Session, secrets: KnownSecrets, seen: KeyFilter): Session {
  const { key, source } = session;
  const { summary, header, digest } = secrets.maskFacts({
    summary: session.summary,
    header: session.header,
    digest: session.digest,
  });
  const { answer } = digest.lastLoop;
  if (answer && !isLineRef(answer)) answer.text = answer.text.replace(CUT_START, "");
  const { lines } = source;
  const masked: Session = {
    ...session,
    summary: { ...summary, path: key, parentKey: seen(summary.parentKey) },
    header,
    digest,
    source: {
      ...source,
      lines: lines && {
        ...lines,
        bodies: (line) => lines.bodies(line).map((body) => secrets.maskBody(body)),
      },
    },
  };
  const { all, first } = session.namesakes;
  masked.namesakes = { all, first: first?.key === key ? masked : first };
  return masked;
}

/** Whatever a feature cuts or matches of this session has been masked before. */
export function maskedOpenSession(open: OpenSession, secrets: KnownSecrets, seen: KeyFilter): OpenSession {
  const listed = maskedSession(open.listed, secrets, seen);
  const { summary, source, header } = listed;
  return {
    listed,
    summary,
    source,
    place: { ...open.place, header },
    outline: secrets.maskFacts(open.outline),
    stamp: open.stamp,
    snapshot: () => null,
    detail() {
      const { loops, forkedFromKey, ...detail } = secrets.maskFacts(open.detail());
      return {
        ...detail,
        summary,
        loops: loops.map((loop) => ({ ...loop, childKeys: loop.childKeys?.filter(seen) })),
        forkedFromKey: seen(forkedFromKey),
      };
    },
    loop: (index) => secrets.maskFacts(open.loop(index)),
    childKeysOf: (item) => open.childKeysOf(item).filter(seen),
    // Their secrets are known already.
    openFamily: async () => [],
    openBodies: () => new MaskedBodies(open, secrets),
  };
}

export class MaskedBodies implements BodyLoader {
  readonly #unmasked: BodyLoader;
  readonly #secrets: KnownSecrets;

  constructor(open: OpenSession, secrets: KnownSecrets) {
    this.#unmasked = open.openBodies();
    this.#secrets = secrets;
  }

  body(content: Content): Body {
    return this.#secrets.maskBody(this.#unmasked.body(content));
  }

  raw(content: InlineBody): unknown {
    return content.raw && this.#secrets.maskJson(content.raw);
  }

  lineText(range: ByteRange): string {
    const line = this.#unmasked.lineText(range);
    const value = parseJsonOrUndefined(line);
    return value === undefined ? this.#secrets.maskText(line) : JSON.stringify(this.#secrets.maskJson(value));
  }

  [Symbol.dispose](): void {
    this.#unmasked[Symbol.dispose]();
  }
}
