const THOUGHT = /^\s*<(think|thinking)>([^]*?)<\/\1>\s*/;

/** Some models reason in tags at the start of their reply. A tag that is never closed stays text. */
export function splitThought(reply: string): { thought: string; words: string } {
  const thoughts: string[] = [];
  let words = reply;
  for (let found = THOUGHT.exec(words); found; found = THOUGHT.exec(words)) {
    thoughts.push(found[2]?.trim() ?? "");
    words = words.slice(found[0].length);
  }
  return { thought: thoughts.filter(Boolean).join("\n\n"), words };
}
