/** A path as seen from the session's project, if it lies inside it. */
export function relativePath(project: string | null | undefined, path: string): string {
  const isInside = project && path.startsWith(project) && /[/\\]/.test(path.charAt(project.length));
  return isInside ? path.slice(project.length + 1) : path;
}
