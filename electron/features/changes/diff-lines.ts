const DIFF_LIMIT_MS = 300;

/** A hunk's lines, each with its sign. Texts that take too long to compare count as wholly replaced. */
export async function diffLines(before: string[], after: string[]): Promise<string[]> {
  const { diffArrays } = await import("diff");
  const parts = diffArrays(before, after, { timeout: DIFF_LIMIT_MS }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return parts.flatMap(({ value, added, removed }) =>
    value.map((line) => (added ? "+" : removed ? "-" : " ") + line),
  );
}
