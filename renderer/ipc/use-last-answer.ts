import { useState } from "react";
import type { Answer } from "./use-answer.ts";

/**
 * The old figures stay, with what was asked for them, until the new ones come. So the page does not flash or lose
 * the keyboard's place.
 */
export function useLastAnswer<Value, Asked = undefined>(
  { value }: Answer<Value>,
  asked?: Asked,
): { value?: Value; asked?: Asked } {
  const [last, setLast] = useState<{ value?: Value; asked?: Asked }>({});
  if (value && value !== last.value) setLast({ value, asked });
  return last;
}
