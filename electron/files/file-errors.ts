import { ProblemError } from "../../shared/problem.ts";

const CAUSES: Record<string, string> = {
  EACCES: "permission was denied",
  EPERM: "permission was denied",
  ENOENT: "it does not exist",
  ENOTDIR: "it does not exist",
  ELOOP: "it is a loop of symbolic links",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EROFS: "the file system is read-only",
};

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function isMissing(error: unknown): boolean {
  return errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR";
}

/** Names the file and the cause. */
export function fileProblem(action: "read" | "write", path: string, error: unknown): ProblemError {
  if (error instanceof ProblemError) return error;
  const cause = CAUSES[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
  const code = action === "write" ? "write-failed" : isMissing(error) ? "not-found" : "unreadable";
  return new ProblemError(code, `Cannot ${action} ${path}: ${cause}.`);
}
