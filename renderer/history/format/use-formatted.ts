import { LRUCache } from "lru-cache";
import { type ReactNode, startTransition, useEffect, useEffectEvent, useState } from "react";
import { requestFormat } from "./formatter.ts";
import type { Job } from "./job.ts";

export const MAX_JOB_CHARS = 400_000;
const MAX_CACHED_CHARS = 1_000_000;

type Formatted = { id: string; content: ReactNode };

/** A row that scrolls back into view has its final height at once. */
const cache = new LRUCache<string, Formatted>({
  maxSize: MAX_CACHED_CHARS,
  sizeCalculation: ({ id }) => id.length,
});

/** The formatted text; nothing while it is being made, or if it cannot be. */
export function useFormatted(job: Job | null): ReactNode {
  const id = job && idOf(job);
  const [last, setLast] = useState<Formatted>();
  // The row keeps its own copy, since the cache can drop the text while it is on screen.
  if (id !== null && id !== last?.id && cache.has(id)) setLast(cache.get(id));

  const request = useEffectEvent((id: string) => {
    if (!job || id === last?.id) return undefined;
    const drawing = import("./to-elements.tsx");
    return requestFormat(job, async (tree) => {
      const content = tree && (await drawing).toElements(tree);
      cache.set(id, { id, content });
      startTransition(() => setLast({ id, content }));
    });
  });
  useEffect(() => (id === null ? undefined : request(id)), [id]);

  // A streaming reply keeps its formatting while its newest words are on their way.
  return last && id?.startsWith(last.id) ? last.content : null;
}

/** Ends with the text, so that the id of a text that has grown starts with its former id. */
function idOf(job: Job): string | null {
  const other = job.kind === "diff" ? job.before : job.kind === "code" ? job.language : "";
  return other.length + job.text.length > MAX_JOB_CHARS
    ? null
    : `${job.kind}:${other.length}:${other}${job.text}`;
}
