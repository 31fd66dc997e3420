import type { Readable } from "node:stream";

/** Only a line feed ends a line. `readline` also splits at U+2028 and U+2029, which JSON leaves as they are. */
export function onLines(input: Readable, take: (line: string) => void): void {
  let line = "";
  input.setEncoding("utf8").on("data", (chunk: string) => {
    const [first = "", ...others] = chunk.split("\n");
    line += first;
    for (const next of others) {
      take(line);
      line = next;
    }
  });
  input.on("end", () => line !== "" && take(line));
}
