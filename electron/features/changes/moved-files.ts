import type { Catalog } from "../../catalog/catalog.ts";
import { latestFirst } from "../../catalog/changes/touched.ts";
import { DiffReader } from "./diff-reader.ts";
import { holdsAnEdit, inRepositoryTest, type PlacedFile, type PresentFile } from "./gone-checkouts.ts";
import { survivalTest } from "./wrote-line.ts";

/** Fewer could be the imports or the licence that files of one name have in common. */
const LEAST_KEPT_LINES = 15;
/** A repository may have hundreds of an `index.ts`. */
const MAX_EDITS = 200;

/**
 * Of the edits to files of this name, or of its former one, elsewhere in the repository, those to one that was moved or copied here. A log
 * seldom shows a move, so the file has to hold a long edit from there.
 */
export async function beforeMove(
  catalog: Catalog,
  namesakes: PlacedFile[],
  file: PresentFile,
): Promise<PlacedFile[]> {
  const { inCheckout, text = "" } = file;
  const isInRepository = inRepositoryTest(file);
  const edits = namesakes.filter(
    (one) => one.how === "edited" && one.place.path !== inCheckout && isInRepository(one),
  );
  const byPath = Map.groupBy(edits.sort(latestFirst).slice(0, MAX_EDITS), ({ place }) => place.path);
  const survives = survivalTest(text, LEAST_KEPT_LINES);
  using reader = new DiffReader(catalog);
  const moved: PlacedFile[] = [];
  for (const all of byPath.values()) if (await holdsAnEdit(reader, all, survives)) moved.push(...all);
  return moved.sort(latestFirst);
}
