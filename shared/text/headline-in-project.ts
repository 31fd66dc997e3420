import { relativePath } from "./relative-path.ts";

const LEADING_CD = /^cd (?:"([^"]+)"|'([^']+)'|([^\s;&|"']+))(?: ?(?:&&|;|↵) ?| )(?=[a-z(#./])/i;
const GIT_IN_FOLDER = /\bgit -C (["']?)([^\s"']+)\1 /g;

/**
 * A call's headline as seen from the session's project. Many commands start by going there, which would fill
 * the line. A `cd` or `git -C` to anywhere else says where the command acts, and stays.
 */
export function headlineInProject(project: string | null | undefined, headline: string): string {
  const [cd, ...folders] = LEADING_CD.exec(headline) ?? [];
  const rest =
    cd && project && folders.includes(project) ? headline.slice(cd.length) : relativePath(project, headline);
  // After another `cd`, the folder says that git acts in the project again.
  return /\bcd /.test(rest)
    ? rest
    : rest.replace(GIT_IN_FOLDER, (whole, _quote, folder) => (folder === project ? "git " : whole));
}
