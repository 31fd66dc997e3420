import type { FileDiff } from "../../sources/transcript/file-diff.ts";
import { diffLines } from "./diff-lines.ts";

export type PresentLine = { text: string; above: string[]; below: string[] };

/** With this many letters and digits, a text is unlikely to have been written twice by chance. */
const TELLING_LETTERS = 12;
const MAX_COMPARED_LINES = 40;
/** Of telling lines. Unrelated configuration files have three in a row in common. */
const PASSAGE_LINES = 4;

/** Formatters change white space, and leave the writing to the edit. */
const squeezed = (line: string): string => line.replace(/\s+/g, "");
const lettersIn = (line: string): number => line.replace(/[^\p{L}\p{N}]/gu, "").length;
const isTelling = (text: string): boolean => lettersIn(text) >= TELLING_LETTERS;

/**
 * Tells whether a diff wrote a line of the file as it is now. The diff has to add that text, and to fit this place
 * better than any other that has the same text. A short line such as `}` also needs neighbours that agree.
 */
export function writerTest({ text, above, below }: PresentLine): (diff: FileDiff) => boolean {
  const file = [...above, text, ...below].map(squeezed);
  const [here, wanted] = [above.length, squeezed(text)];
  const twins = [...file.keys()].filter((at) => at !== here && file[at] === wanted);

  return ({ hunks, isFragment }) =>
    hunks.some(({ lines }) => {
      const side = lines.filter((line) => /^[+ ]/.test(line));
      const written = side.map((line) => squeezed(line.slice(1)));
      const fits = (index: number, at: number): boolean => {
        const [own, present] = [written[index], file[at]];
        if (own === undefined || present === undefined) return false;
        if (own === present || !isFragment || own === "") return own === present;
        const [isFirst, isLast] = [index === 0, index === written.length - 1];
        if (isFirst && isLast) return lettersIn(own) >= 3 && present.includes(own);
        return (isFirst && present.endsWith(own)) || (isLast && present.startsWith(own));
      };
      /** How many lines above and below agree too. */
      const reach = (index: number, at: number): [up: number, down: number] => {
        let [up, down] = [0, 0];
        while (up < MAX_COMPARED_LINES && fits(index - up - 1, at - up - 1)) up++;
        while (down < MAX_COMPARED_LINES && fits(index + down + 1, at + down + 1)) down++;
        return [up, down];
      };
      return side.some((line, index) => {
        if (!line.startsWith("+") || !fits(index, here)) return false;
        const [up, down] = reach(index, here);
        const agreed = written.slice(index - up, index + down + 1);
        const [letters, isWhole] = [lettersIn(agreed.join("")), agreed.length === written.length];
        const isEnough = letters >= TELLING_LETTERS;
        if (!isEnough && !(letters > 0 && (isWhole || agreed.length >= 3))) return false;
        const others =
          written[index] === wanted ? twins : [...file.keys()].filter((at) => at !== here && fits(index, at));
        const allowedTie = Number(isWhole && isEnough);
        return others.every((at) => {
          const [rivalUp, rivalDown] = reach(index, at);
          return rivalUp + rivalDown < up + down + allowedTie;
        });
      });
    });
}

/** The diff as it would be if white space did not count: a line that was only indented anew is context. */
export async function ignoringWhiteSpace(diff: FileDiff): Promise<FileDiff> {
  const hunks = diff.hunks.map(async ({ lines }) => ({
    lines: await diffLines(sideOf(lines, "-").map(squeezed), sideOf(lines, "+").map(squeezed)),
  }));
  return { ...diff, hunks: await Promise.all(hunks) };
}

/** Tells whether a file still has most of the telling lines that a diff added, of which there have to be so many. */
export function survivalTest(text: string, leastLines = 1): (diff: FileDiff) => boolean {
  const file = squeezed(text);
  return ({ hunks }) => {
    const added = hunks
      .flatMap(({ lines }) => lines)
      .filter((line) => line.startsWith("+") && isTelling(line))
      .slice(0, MAX_COMPARED_LINES);
    const kept = added.filter((line) => file.includes(squeezed(line.slice(1)))).length;
    return kept >= leastLines && kept > added.length * 0.75;
  };
}

/** Tells whether a file has a passage that a diff found or left. */
export function passageTest(text: string): (diff: FileDiff) => boolean {
  const tellingOf = (lines: string[]): string[] => lines.filter(isTelling).map(squeezed);
  const passagesIn = (lines: string[]): string[] =>
    lines.slice(PASSAGE_LINES - 1).map((_, at) => lines.slice(at, at + PASSAGE_LINES).join("\n"));
  const file = tellingOf(text.split("\n"));
  const passages = new Set(passagesIn(file));
  return ({ hunks }) =>
    hunks
      .flatMap(({ lines }) => [sideOf(lines, "-"), sideOf(lines, "+")].map(tellingOf))
      .some((side) => {
        // Files of one name begin alike, with a licence and imports.
        const from = side.findIndex((line, at) => line !== file[at]);
        return from !== -1 && passagesIn(side.slice(from)).some((passage) => passages.has(passage));
      });
}

/** A hunk's lines before the edit, or after it. */
export function sideOf(lines: string[], sign: string): string[] {
  return lines.flatMap((line) => (line.startsWith(sign) || line.startsWith(" ") ? line.slice(1) : []));
}
