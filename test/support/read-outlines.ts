import { LogBodies } from "../../electron/stores/body-loader.ts";
import { FileReader } from "../../electron/stores/file-reader.ts";
import { causeOf } from "../../electron/catalog/session/verdict.ts";
import { sourceNamed, SOURCES } from "../../electron/sources/registry.ts";

/** A file's sessions as the catalog reads them, with each item's text loaded. Open loops count as cut off. */
export async function readOutlines(path: string) {
  const { sourceName, outlines } = await new FileReader(path, SOURCES).read();
  if (!sourceName) return [];
  using bodies = new LogBodies(path, sourceNamed(sourceName));
  const load = (item: (typeof outlines)[0]["preamble"][0]) => ({
    ...item,
    ...bodies.body(item.content),
    output: item.result && bodies.body(item.result),
  });
  return outlines.map((outline) => ({
    ...outline,
    sourceName,
    preamble: outline.preamble.map(load),
    loops: outline.loops.map((loop) => ({ ...loop, cause: causeOf(loop), items: loop.items.map(load) })),
  }));
}
