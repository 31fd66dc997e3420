import type { Input, Output } from "../../../shared/ipc/contract.ts";
import { TRACE_PAGE_SIZE } from "../../../shared/ipc/methods/traces.ts";
import { QUIET_LIMIT_MS } from "../../../shared/limits.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { lineageOf } from "../../catalog/session/family.ts";
import { type Session, versionOf } from "../../catalog/session/session.ts";
import { fateIn } from "../../catalog/usage/fate.ts";
import { LibraryWork } from "../../catalog/usage/library-work.ts";
import type { Prices } from "../../catalog/usage/spend.ts";
import { workFilterOf } from "../../catalog/usage/work-filter.ts";
import { SecretReader } from "../../masking/secret-reader.ts";
import { addContent } from "./content.ts";
import { Finished } from "./finished.ts";
import { originOf, type Span, spansOf } from "./spans.ts";

/** Answers about traces a page at a time. */
export class TracePages {
  readonly #catalog: Catalog;
  readonly #work: LibraryWork;
  #latest: { revision: number; finished: Promise<Finished> } | undefined;
  /** The states of the library whose secrets are known. */
  readonly #searched = new WeakSet<Finished>();
  #secretReader: SecretReader | undefined;
  /** The trace that the last page ended in, so that a long loop is built once. */
  #begun: { name: string; spans: Span[] } | undefined;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
    this.#work = new LibraryWork(catalog);
  }

  async list({
    keys,
    from,
    since = -Infinity,
    before = Infinity,
    ...filter
  }: Input<"finishedTraces">): Promise<Output<"finishedTraces">> {
    const finished = await this.#now();
    const wanted = new Set(keys);
    const { takesSession, takesFate } = workFilterOf(filter, this.#catalog);
    // A change to its parent can bring a sub-agent within the filter.
    const isWanted = (session: Session): boolean =>
      !keys || lineageOf(session, this.#catalog).some(({ key }) => wanted.has(key));
    const traces: Output<"finishedTraces">["traces"] = [];
    for (const [key, work] of finished.work) {
      const { session } = work;
      if (key < (from?.key ?? "") || !isWanted(session) || !takesSession(session)) continue;
      const lineage = lineageOf(session, this.#catalog);
      const first = key === from?.key ? from.trace : 0;
      for (const [trace, listed] of finished.tracesOf(work).entries().drop(first)) {
        if (traces.length === TRACE_PAGE_SIZE) return { traces, next: { key, trace } };
        const { id, startId, version, loop, times } = listed;
        if (times.some((at) => at >= since && at < before) && takesFate(fateIn(lineage, loop)))
          traces.push({ key, id, startId, version });
      }
    }
    return { traces };
  }

  async spans(
    { key, traces, content, from = { trace: 0, span: 0 } }: Input<"traceSpans">,
    prices: Prices,
  ): Promise<Output<"traceSpans">> {
    const reader = content ? await this.#readSecrets() : undefined;
    const open = await this.#catalog.open(key);
    // It may have grown a moment ago.
    reader?.read(open);
    // Going through the whole library again is worth it only if this session has changed since it was listed.
    let finished = await (this.#latest?.finished ?? this.#now());
    const listed = finished.work.get(key)?.session;
    if (!listed || versionOf(listed) !== versionOf(open.listed)) finished = await this.#now();
    const work = finished.work.get(key);
    const origin = originOf(open.listed);
    if (reader && origin.branch) origin.branch = reader.secrets.maskText(origin.branch);
    const page: Output<"traceSpans"> = { origin, traces: [] };
    if (!work) return page;

    const byVersion = new Map(finished.tracesOf(work).map((trace) => [trace.version, trace]));
    const taken: Span[] = [];
    const begun = this.#begun;
    this.#begun = undefined;
    for (const [position, { id, version }] of traces.entries().drop(from.trace)) {
      const trace = byVersion.get(version);
      if (!trace) continue;
      const name = `${key} ${id} ${version} ${content}`;
      const all =
        begun?.name === name ? begun.spans : spansOf({ open, work, finished, prices }, { ...trace, id });
      const first = position === from.trace ? from.span : 0;
      const spans = all.slice(first, first + TRACE_PAGE_SIZE - taken.length);
      const isWhole = first + spans.length >= all.length;
      taken.push(...spans);
      page.traces.push({ id, version, spans: spans.map(({ facts }) => facts), isWhole });
      if (isWhole) continue;
      this.#begun = { name, spans: all };
      page.next = { trace: position, span: first + spans.length };
      break;
    }
    if (reader) addContent(open, taken, reader.secrets);
    // One that may still grow would have to be parsed again for its next line.
    if (!page.next && Math.abs(Date.now() - open.summary.updatedAt) > QUIET_LIMIT_MS)
      this.#catalog.release(key);
    return page;
  }

  /** Any session may name a secret that another only uses, so no filter applies. */
  async #readSecrets(): Promise<SecretReader> {
    const finished = await (this.#latest?.finished ?? this.#now());
    const reader = (this.#secretReader ??= new SecretReader(this.#catalog.host.dataDir));
    if (!this.#searched.has(finished)) await reader.readAll(this.#catalog, this.#catalog.sessions());
    this.#searched.add(finished);
    return reader;
  }

  /** Of the whole library, so that neither a filter nor an unread original makes a copy count. */
  async #now(): Promise<Finished> {
    const catalog = this.#catalog;
    await catalog.settled();
    const revision = catalog.revision();
    if (this.#latest?.revision !== revision)
      this.#latest = { revision, finished: this.#work.all().then((work) => new Finished(work)) };
    return this.#latest.finished;
  }
}
