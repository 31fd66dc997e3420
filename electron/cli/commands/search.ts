import type { SearchHit } from "../../../shared/model/search.ts";
import { displayTitle, type SessionSummary } from "../../../shared/model/session.ts";
import { FILTER_NAMES } from "../../../shared/search/query.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { type CommonOptions, connect } from "../connection.ts";
import { type FilterOptions, filterOf } from "../filter-options.ts";
import { flow } from "../flow.ts";
import { plain, printJson, printLines, styled, warn } from "../output.ts";
import { reportEmpty, reportFaults } from "../report-faults.ts";

const TITLE_CHARS = 80;
const SPACED_FILTER = new RegExp(`^((?:${FILTER_NAMES.join("|")}):)([^"]* [^"]*)$`, "i");

export async function search(
  words: string[],
  options: CommonOptions & FilterOptions & { limit?: number },
): Promise<number> {
  // The shell has taken the quotes from `project:"my app"`.
  const query = words
    .map((word) => (words.length > 1 ? word.replace(SPACED_FILTER, '$1"$2"') : word))
    .join(" ");
  await using service = await connect(options);
  const filter = await filterOf(options, service);
  const { hits, more } = await service.whileSearching(
    service.ask("search", { query, ...filter, limit: options.limit }),
  );
  const { sessions } = await service.ask("sessions", {});
  const byKey = new Map(sessions.map((session) => [session.key, session]));

  if (options.json) {
    await printJson(
      hits.map(({ snippet, ...hit }) => ({
        ...hit,
        id: byKey.get(hit.key)?.id,
        snippet: snippet.text,
      })),
    );
  } else {
    for (const [key, found] of Map.groupBy(hits, (hit) => hit.key)) {
      await printLines([headingOf(key, byKey.get(key)), ...found.map(hitLine)]);
    }
    if (hits.length === 0) await reportEmpty(service, filter, "Nothing found.");
  }
  const flag = hits.length === 0 && words.length > 1 && words.find((word) => word.startsWith("--"));
  if (flag) warn(`${flag} is no option of search, so it was searched for.`);
  if (more) warn("There are more hits beyond the limit.");
  return reportFaults(service.faults);
}

function headingOf(key: string, session: SessionSummary | undefined): string {
  const title = styled("bold", plain(excerpt(session ? displayTitle(session) : "", TITLE_CHARS)));
  return flow([title, plain(key), ...(session?.keptCopy ? ["(kept copy)"] : [])], "  ", 0);
}

function hitLine({ address, kind, label, snippet }: SearchHit): string {
  const where = [address && address.loop >= 0 && `loop ${address.loop + 1}`, kind === "tool" ? label : kind]
    .filter(Boolean)
    .join(" ");
  const edges = [0, ...snippet.marks.flat(), snippet.text.length];
  const pieces = edges.slice(1).map((end, index) => {
    const piece = plain(snippet.text.slice(edges[index], end));
    return index % 2 === 1 ? styled(["bold", "yellow"], piece) : piece;
  });
  return `  ${styled("dim", plain(where))}  ${pieces.join("")}`;
}
