// Usage: npm run soak:readers -- [RUNS] [SEED] [SOURCE]
import { fuzzReader, SEED_FILES } from "./fuzz-readers.ts";

const [runs = "10000", seed = "1", only] = process.argv.slice(2);

for (const source of only ? [only] : Object.keys(SEED_FILES)) {
  const opened = await fuzzReader(source, Number(runs), Number(seed));
  console.log(`${source}: ${runs} damaged files, of which ${opened} still held a session`);
}
