import type { ReactNode } from "react";
import type { Item } from "../../../shared/model/item.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { headlineInProject } from "../../../shared/text/headline-in-project.ts";
import { pathEnd } from "../../../shared/text/path-end.ts";
import { relativePath } from "../../../shared/text/relative-path.ts";
import { markdownOf } from "../../../shared/text/shown-markdown.ts";
import { plainText } from "../../../shared/text/terminal-text.ts";
import { pathsOf } from "../../../shared/text/view-paths.ts";

const MAX_PATH_CHARS = 500;
const HEADING_OR_BOLD = /^#{1,6} |\*\*(?=\S)(.+?)\*\*/g;

type Props = { item: Item; project: string | null; isOpen: boolean };

/** What a step's line says after its name. */
export function Headline({ item, project, isOpen }: Props): ReactNode {
  const paths = pathsOf(item.view);
  const [only] = paths;
  if (only !== undefined && paths.length === 1) return <Path path={relativePath(project, only)} />;
  const text =
    paths.length > 0
      ? excerpt(paths.map((path) => pathEnd(path)).join(", "))
      : (item.headline ?? excerpt(item.text));
  const shown = markdownOf(item, text, project)?.replace(HEADING_OR_BOLD, "$1") ?? text;
  return (
    <span className="step-headline truncate">
      {item.tool ? headlineInProject(project, plainText(shown)) : !isOpen && plainText(shown)}
    </span>
  );
}

/** Where there is no room, the folders are cut and not the file's name. */
function Path({ path }: { path: string }): ReactNode {
  const shown = plainText(path.slice(-MAX_PATH_CHARS));
  const nameAt = Math.max(0, shown.lastIndexOf("/"), shown.lastIndexOf("\\"));
  return (
    <span className="step-headline step-path">
      {nameAt > 0 && <span className="truncate">{shown.slice(0, nameAt)}</span>}
      <span className="truncate">{shown.slice(nameAt)}</span>
    </span>
  );
}
