import { Search as SearchIcon } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { create } from "zustand";
import { LOCAL } from "../../shared/model/machine.ts";
import type { SearchHit } from "../../shared/model/search.ts";
import { newestFirst } from "../../shared/model/session.ts";
import { parseQuery } from "../../shared/search/query.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { inert } from "../../shared/text/inert.ts";
import { pathEnd } from "../../shared/text/path-end.ts";
import { focusPane } from "../app/pane-focus.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { useMissingMachines } from "../machines/MissingMachines.tsx";
import { knownTags } from "../marks/actions.ts";
import { useCatalog } from "../store/catalog.ts";
import { select } from "../store/selection.ts";
import { closeOverlay } from "../ui/overlay.ts";
import { Palette, type PaletteOption } from "../ui/Palette.tsx";
import { problemText } from "../ui/problem-text.ts";
import { asPhrase, completionsFor, type KnownValues } from "./completions.ts";
import { HitRow } from "./HitRow.tsx";
import { type Search, useSearch } from "./use-search.ts";

const LIMITS = [30, 200, 1000];

/** Outlives the palette, so that opening it again leads to the next hit. */
const useQuery = create(() => ({ text: "", step: 0 }));

const setText = (text: string): void => useQuery.setState({ text, step: 0 });

export function SearchPalette(): ReactNode {
  const { text, step } = useQuery();
  const query = text.trim();
  const search = useSearch(query, LIMITS[step] ?? 1);
  const tools = useAnswer("toolNames", /tool:/i.test(text) ? {} : null).value ?? [];
  const missing = useMissingMachines();
  const behind = search.query !== query;

  // Enter pressed ahead of the results opens the first of them, never a hit for earlier text.
  const [awaited, setAwaited] = useState<string>();
  const awaitedHit = awaited === search.query && !behind ? search.hits[0] : undefined;
  useEffect(() => {
    if (awaitedHit) queueMicrotask(() => open(awaitedHit, query));
  }, [awaitedHit, query]);

  const filters = completionsFor(text, (name) => (name === "tool" ? tools : catalogValues(name)));
  const phrase = filters.length === 0 && search.more ? asPhrase(text) : undefined;
  const completions = (phrase ? [phrase] : filters).map(
    ({ label, hint, text: completed }): PaletteOption => ({
      id: label,
      completes: true,
      pick: () => setText(completed),
      content: (
        <>
          <code>{inert(label)}</code> <span className="muted">{hint}</span>
        </>
      ),
    }),
  );
  const hits = search.hits.map((hit, index): PaletteOption => ({
    id: `${hit.address?.loop} ${hit.address?.item} ${hit.key}`,
    pick: () => open(hit, search.query),
    content: <HitRow hit={hit} follows={search.hits[index - 1]?.key === hit.key} />,
  }));
  if (search.more && step + 1 < LIMITS.length) {
    const pick = (): void => useQuery.setState({ step: step + 1 });
    hits.push({
      id: "more",
      pick,
      showsMore: true,
      content: <span className="muted">Show more results</span>,
    });
  }
  // Until the colon is typed, "stat" is more likely a word than the start of a filter.
  const inFilter = /:\S*$/.test(text) && filters.length > 0;

  return (
    <Palette
      label="Search all sessions"
      icon={SearchIcon}
      text={text}
      onText={setText}
      options={inFilter ? completions : [...hits, ...completions]}
      onEarlyEnter={behind && !inFilter ? () => setAwaited(query) : undefined}
      empty={emptyText(search, behind)}
      footer={
        <>
          <span role="status">
            {query && !inFilter && `${statusText(search, behind)}${missing && `, without ${missing}`}`}
          </span>
          {search.progress !== undefined && <progress aria-label="Search progress" value={search.progress} />}
          {completions[0] && (
            <span>
              <kbd>Tab</kbd>{" "}
              {phrase ? "As a phrase" : inFilter || !query ? "Complete" : `Filter by ${completions[0].id}`}
            </span>
          )}
          <span>
            <kbd>Enter</kbd> Open
          </span>
          <span>
            <kbd>Esc</kbd> Close
          </span>
        </>
      }
    />
  );
}

function open({ key, address }: SearchHit, query: string): void {
  closeOverlay();
  select({ key, ...address, words: parseQuery(query).terms });
  focusPane("centre");
}

function catalogValues(name: Parameters<KnownValues>[0]): string[] {
  const { sources, sessions, machines } = useCatalog.getState();
  if (name === "source") return sources.map((source) => source.name);
  if (name === "machine") return [LOCAL, ...machines.map((machine) => machine.name)];
  if (name === "tag") return knownTags();
  const values = [...sessions.values()].sort(newestFirst).flatMap(({ repository, branch, pullRequest }) => {
    if (name === "project") return repository === null ? [] : pathEnd(repository);
    return (name === "branch" ? branch : pullRequest?.number.toString()) ?? [];
  });
  return [...new Set(values)];
}

function statusText({ hits, more, progress }: Search, behind: boolean): string {
  if (progress !== undefined || (behind && hits.length === 0)) return "Searching…";
  return more ? `First ${formatCount(hits.length, "result")}` : formatCount(hits.length, "result");
}

function emptyText({ problem, progress }: Search, behind: boolean): string {
  if (problem) return problemText(problem);
  return behind || progress !== undefined ? "Searching…" : "Nothing matches. Try fewer words or filters.";
}
