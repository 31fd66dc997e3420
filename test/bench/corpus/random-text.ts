const COMMON =
  "error the to and of in is for test file value when request that cache should not config with".split(" ");
const FOREIGN = ["überprüfung", "résumé", "значение", "配置文件", "ログイン", "✓", "🎉"];
const ONSETS = "b bl c cr d f fl g gr h j k l m n p pr qu r s sk st t th v w y".split(" ");
const RIMES =
  "a ab ack ad al am an and e ed el em end er et i id il im ing it o ob ock ol on ot u ub um un ust".split(
    " ",
  );

/** Seeded, made-up text whose words are as unevenly common as real ones. No word holds "zq", so needles can. */
export class RandomText {
  #state: number;
  #words: string[];

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1) || 1;
    const invented = () => this.many(this.between(1, 3), () => this.pick(ONSETS) + this.pick(RIMES)).join("");
    this.#words = [...COMMON, ...this.many(60_000, invented)];
  }

  /** Xorshift. */
  share() {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  between = (low: number, high: number) => low + Math.floor(this.share() * (high - low + 1));
  pick = <T>(choices: T[]) => choices[this.between(0, choices.length - 1)]!;
  many = <T>(count: number, make: (index: number) => T) =>
    Array.from({ length: count }, (_, index) => make(index));
  /** Mostly small, now and then close to the most. */
  skewed = (most: number) => Math.ceil(most ** this.share());
  hex = (digits: number) => this.many(digits, () => this.between(0, 15).toString(16)).join("");
  uuid = () => [8, 4, 4, 4, 12].map(this.hex).join("-");
  word = () => this.#words[this.skewed(this.#words.length) - 2] ?? COMMON[0]!;
  name = () =>
    this.word() +
    this.many(this.between(0, 2), () => this.word().replace(/^./, (first) => first.toUpperCase())).join("");
  path = () => `src/${this.word()}/${this.name()}.ts`;
  sentence = () =>
    `${this.many(this.between(4, 20), () => (this.share() < 0.005 ? this.pick(FOREIGN) : this.word())).join(" ")}.`;
  prose = (sentences: number) => this.many(sentences, this.sentence).join(" ");
  code = (lines: number) =>
    this.many(
      lines,
      () => `  let ${this.name()} = ${this.name()}("${this.word()}", ${this.between(0, 999)});`,
    ).join("\n");
  output = (lines: number) =>
    this.many(
      lines,
      () =>
        `\x1b[2m${this.hex(7)}\x1b[0m ${this.path()}:${this.between(1, 500)} ${this.word()} ${this.word()}`,
    ).join("\n");
  markdown = () =>
    `${this.prose(2)}\n\n1. **${this.word()}** ${this.sentence()}\n2. \`${this.name()}\`\n\n\`\`\`ts\n${this.code(this.skewed(12))}\n\`\`\``;
}
