import * as fc from "fast-check";

const ODD_VALUES = [
  undefined,
  null,
  true,
  0,
  -1,
  1.5,
  1e308,
  "",
  "x",
  "__proto__",
  { toString: 1 },
  "\ud800",
  [],
  [null],
  [[]],
  {},
];

/** Every field and element inside a value, as its holder and key. */
function slotsOf(value): [object, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key] as [object, string], ...slotsOf(value[key])]);
}

function parsed(line: string) {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

function withSlot(line: string, choice: number, valueFor: (key: string) => unknown) {
  const value = parsed(line);
  const slots = slotsOf(value);
  if (slots.length === 0) return line;
  const [holder, key] = slots[choice % slots.length];
  holder[key] = valueFor(key);
  return JSON.stringify(value);
}

/** Each gives what stands in for `line`. `other` is any line of the file, and `a` and `b` are free choices. */
const MUTATIONS: Record<string, (line: string, other: string, a: number, b: number) => string[]> = {
  drop: () => [],
  repeat: (line, other) => [line, other],
  tear: (line, _, a) => [line.slice(0, a % (line.length + 1))],
  glue: (line, other, a) => [line.slice(0, a % (line.length + 1)) + other],
  oddValue: (line, _, a, b) => [withSlot(line, a, () => ODD_VALUES[b % ODD_VALUES.length])],
  // Reuses ids and swaps types, which makes cycles and lines of mixed shape.
  borrowedValue: (line, other, a) => [
    withSlot(line, a, (key) => {
      const slots = slotsOf(parsed(other));
      const [holder, found] = slots.find((slot) => slot[1] === key) ?? slots[a % slots.length] ?? [{}, ""];
      return holder[found];
    }),
  ],
};

/** Damaged versions of a file, given as its lines. A whole document is one line. */
export function mutated(lines: string[]) {
  const choice = fc.noBias(fc.nat());
  const kind = fc.constantFrom(...Object.keys(MUTATIONS), "oddValue", "oddValue", "borrowedValue");
  return fc
    .array(fc.tuple(kind, choice, choice, choice, choice), { minLength: 1, maxLength: 12 })
    .map((steps) =>
      steps.reduce((current, [name, at, other, a, b]) => {
        if (current.length === 0) return current;
        const index = at % current.length;
        return current.toSpliced(
          index,
          1,
          ...MUTATIONS[name](current[index], current[other % current.length], a, b),
        );
      }, lines),
    );
}
