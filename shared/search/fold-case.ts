const BASIC_PLANE_UNITS = 0x10000;

/**
 * One spelling for every case of a text, by Unicode's full case mappings: ß and ẞ are SS. A log does not
 * say whether it is Turkish, so İ and ı are both I.
 */
export function foldCase(text: string): string {
  return text.toLowerCase().toUpperCase().replaceAll("I\u0307", "I");
}

/** One spelling for a path however it is typed. macOS may store an accent apart from its letter. */
export function foldPath(path: string): string {
  return foldCase(path.normalize()).replaceAll("\\", "/");
}

let irregular: Map<string, string> | undefined;

/** The letters, such as ß, ς and ﬁ, that are neither the upper nor the lower case of what they fold to. */
export function irregularLetters(): Map<string, string> {
  if (!irregular) {
    const units = new Uint16Array(BASIC_PLANE_UNITS);
    for (let unit = 0; unit < units.length; unit++) units[unit] = unit;
    const cased = new TextDecoder("utf-16le").decode(units).match(/\p{Changes_When_Casemapped}/gu) ?? [];
    const folded = cased.map((letter) => [letter, foldCase(letter)] as const);
    irregular = new Map(folded.filter(([letter, to]) => letter !== to && letter !== to.toLowerCase()));
  }
  return irregular;
}
