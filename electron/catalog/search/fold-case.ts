let table: Uint16Array | undefined;

/**
 * Maps each UTF-16 unit to the one that a case-blind regular expression takes it for (ECMAScript's
 * Canonicalize). Narrowing by the same rule as the matcher is what keeps it from losing a hit.
 */
export function caseFolding(): Uint16Array {
  table ??= Uint16Array.from({ length: 0x10000 }, (_, unit) => {
    const upper = String.fromCharCode(unit).toUpperCase();
    const folded = upper.length === 1 ? upper.charCodeAt(0) : unit;
    return unit >= 0x80 && folded < 0x80 ? unit : folded;
  });
  return table;
}
