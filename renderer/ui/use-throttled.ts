import { useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";

/** Follows a value at once, but at most once in each interval. */
export function useThrottled<T>(value: T, intervalMs: number): T {
  const [shown, setShown] = useState(value);
  const nextAt = useRef(0);
  useEffect(() => {
    if (value === shown) return undefined;
    const timer = setTimeout(() => {
      nextAt.current = performance.now() + intervalMs;
      // React would draw all views that are due in one long task, and input would wait for the last.
      flushSync(() => setShown(value));
    }, nextAt.current - performance.now());
    return () => clearTimeout(timer);
  }, [value, shown, intervalMs]);
  return shown;
}
