import stringWidth from "fast-string-width";

/** A pipe has no edge, so what a script reads stays on one line. */
export function terminalColumns(): number {
  return process.stdout.columns || Infinity;
}

/** Joins the parts, and starts an indented line before one that the terminal would break, such as a key. */
export function flow(parts: string[], gap: string, indent: number, columns = terminalColumns()): string {
  if (columns === Infinity) return parts.join(gap);
  const lines = parts.slice(0, 1);
  for (const part of parts.slice(1)) {
    const longer = lines.at(-1) + gap + part;
    if (stringWidth(longer) <= columns) lines.splice(-1, 1, longer);
    else lines.push(" ".repeat(Math.max(0, Math.min(indent, columns - stringWidth(part)))) + part);
  }
  return lines.join("\n");
}
