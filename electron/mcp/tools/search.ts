import { serviceContract } from "../../../shared/ipc/contract.ts";
import { PREAMBLE } from "../../../shared/model/item.ts";
import type { SearchHit } from "../../../shared/model/search.ts";
import type { History } from "../../service/masked-service.ts";
import { filterOf, filters } from "../arguments.ts";
import { headings, joined, stepText } from "../lines.ts";
import { QUOTATION_START } from "../pages.ts";
import { describing, NO_MATCH, tool } from "../tool.ts";

/** Room for the agent's own calls, so that one search is nearly always enough. */
const SPARE_HITS = 5;
const TOOLS = "(?:search|list|show|inspect|handoff|changes|blame|inbox|usage)";
/** Each agent joins a server's name to its tool's in its own way. */
const OURS = new RegExp(`(?:^|_)loopscope[_./:-]+${TOOLS}$`);
/** Codex names a call without its server, or makes it from a script. */
const MAY_BE_OURS = new RegExp(`^(?:${TOOLS}|exec)$`);

export const search = tool({
  description: describing("search"),
  input: {
    query: serviceContract.search.input.shape.query.describe(
      'Words, also inside longer ones, anywhere in one message, call or result. Hits are not ranked, so quote "a phrase". Narrow it with tool:bash, file:PATH, commit:SHA or pr:12.',
    ),
    ...filters.shape,
  },
  async rows({ query, ...filter }, history, page) {
    const headingOf = await headings(history);
    for (let limit = page.likelyRows + SPARE_HITS; ; limit *= 2) {
      const { hits, more } = await history.ask("search", { query, ...filterOf(filter), limit });
      const rows = [];
      for (const hit of hits)
        if (!(await isOwnCall(hit, history))) rows.push({ under: headingOf(hit.key), text: hitText(hit) });
      if (!more || (await page.isFilledBy(rows))) return rows;
    }
  },
});

/** The agent's log gets each search before it is answered, and then the answer. Both would be its first hits. */
async function isOwnCall({ key, address, kind, label = "" }: SearchHit, { ask }: History): Promise<boolean> {
  if (kind !== "tool" || !address) return false;
  if (!MAY_BE_OURS.test(label)) return OURS.test(label);
  const { text, result } = await ask("wholeItem", { key, address });
  if (label === "exec") return text.includes("tools.mcp__loopscope__");
  return !result || [QUOTATION_START, NO_MATCH].some((words) => result.text.includes(words));
}

function hitText({ address, kind, label, snippet }: SearchHit): string {
  const place =
    address && (address.loop === PREAMBLE ? "before loop 1" : stepText(address.loop, address.item));
  return `${joined(place, (kind === "tool" && label) || kind)}: ${snippet.text}`;
}
