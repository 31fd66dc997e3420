import type { RandomText } from "./random-text.ts";

export type Step = { id: string; name: string; input: object; output: string; at: number };

/** One loop, before any format has its say. Without an answer it ended in an overloaded provider. */
export type Story = {
  id: string;
  prompt: string;
  steps: Step[];
  answer: string | null;
  at: number;
  endedAt: number;
};

export type Plants = { prompt?: string; result?: string; answer?: string };

export function storyOf(random: RandomText, at: number, plants?: Plants): Story {
  let now = at;
  const steps = random.many(random.skewed(12), (index): Step => {
    now += random.skewed(20_000);
    const id = `call_${random.hex(16)}`;
    const planted = index === 0 ? plants?.result : undefined;
    if (planted || random.share() < 0.5) {
      return {
        id,
        at: now,
        name: "bash",
        input: { command: `make ${random.word()}` },
        output: `${random.output(random.skewed(200))}\n${planted ?? ""}`,
      };
    }
    if (random.share() < 0.7)
      return {
        id,
        at: now,
        name: "read",
        input: { path: random.path() },
        output: random.code(random.skewed(400)),
      };
    return {
      id,
      at: now,
      name: "edit",
      input: { path: random.path(), oldText: random.code(3), newText: random.code(5) },
      output: "Edited.",
    };
  });
  const fails = !plants && random.share() < 0.05;
  return {
    id: random.uuid(),
    prompt: `${plants?.prompt ?? ""} ${random.prose(random.skewed(4))}`.trim(),
    steps,
    answer: fails ? null : `${random.markdown()}\n\n${plants?.answer ?? ""}`,
    at,
    endedAt: now + random.skewed(20_000),
  };
}
