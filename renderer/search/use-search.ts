import { useEffect, useState } from "react";
import type { SearchHit } from "../../shared/model/search.ts";
import { type Problem, toProblem } from "../../shared/problem.ts";
import { call, onEvent } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";
import { useCatalog } from "../store/catalog.ts";

/** A live session changes many times a second, and results that jump about cannot be read. */
const REST_MS = 1000;

export type Search = {
  /** The text that these hits answer, which lags behind the field while a search runs. */
  query: string;
  /** How many were asked for. */
  limit: number;
  hits: SearchHit[];
  more?: boolean;
  /** From 0 to 1, while the logs are still being scanned. */
  progress?: number;
  problem?: Problem;
};

const NOTHING: Search = { query: "", limit: 0, hits: [] };

/** Searches on every keystroke, which ends the search before it, and again when sessions change. */
export function useSearch(query: string, limit: number): Search {
  const [search, setSearch] = useState(NOTHING);
  useEffect(() => {
    if (query === "") return undefined;
    let wanted = true;
    const show = (next: Omit<Search, "query" | "limit">): void => {
      if (!wanted) return;
      const { progress } = next;
      // A search for more starts from none, and must not take away the hits that are being read.
      setSearch((old) =>
        progress !== undefined && old.query === query && old.limit < limit
          ? { ...old, progress }
          : { ...next, query, limit },
      );
    };
    const stopListening = onEvent("search-progress", (event) => {
      if (event.query === query)
        show({ hits: event.hits, progress: event.doneBytes / (event.totalBytes || 1) });
    });
    const ask = coalesce(async () => {
      if (!wanted) return;
      await call("search", { query, limit })
        .finally(stopListening)
        .then(show, (error: unknown) => show({ hits: [], problem: toProblem(error) }));
    }, REST_MS);
    const stopFollowing = useCatalog.subscribe((now, before) => {
      if (now.complete && (now.sessions !== before.sessions || !before.complete)) ask();
    });
    ask();
    return () => {
      wanted = false;
      stopListening();
      stopFollowing();
    };
  }, [query, limit]);
  return query === "" ? NOTHING : search;
}
