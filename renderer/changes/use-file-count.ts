import { useEffect } from "react";
import { create } from "zustand";
import { useAnswer } from "../ipc/use-answer.ts";
import { useWorkRevision } from "../store/use-work-revision.ts";

const useListed = create<Record<string, number | undefined>>(() => ({}));

/** How many files a session changed. While they are listed, the service need not count them as well. */
export function useFileCount(key: string): number | undefined {
  const listed = useListed((counts) => counts[key]);
  const counted = useAnswer("changedFileCount", listed === undefined ? { key } : null, useWorkRevision(key));
  return listed ?? counted.value;
}

export function useListedFileCount(key: string, count: number | undefined): void {
  useEffect(() => {
    useListed.setState({ [key]: count });
    return () => useListed.setState({ [key]: undefined });
  }, [key, count]);
}
