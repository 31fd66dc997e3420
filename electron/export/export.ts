import sanitizeFilename from "sanitize-filename";
import { excerpt } from "../../shared/text/excerpt.ts";
import type { OpenSession } from "../catalog/session/open-session.ts";
import { documentOf, type ExportDocument } from "./document.ts";

export type ExportFormat = "md" | "html" | "json";
export type ExportRequest = { loop?: number; format: ExportFormat; mask: boolean };
export type Exported = { fileName: string; text: string; /** Distinct secrets. */ maskedCount: number };

const MAX_NAME_CHARS = 60;

// The Markdown libraries and the secret rules are large, so they load at the first export.
const WRITERS: Record<ExportFormat, () => Promise<(document: ExportDocument) => string>> = {
  md: async () => (await import("./to-markdown.ts")).toMarkdown,
  html: async () => (await import("./to-html.ts")).toHtml,
  json: async () => (await import("./to-json.ts")).toJson,
};

export async function exportSession(
  session: OpenSession,
  { loop, format, mask }: ExportRequest,
): Promise<Exported> {
  const document = documentOf(session, loop);
  if (mask) {
    const { maskSecrets } = await import("./mask-secrets.ts");
    document.maskedCount = await maskSecrets(document);
  }
  const write = await WRITERS[format]();
  return {
    fileName: `${baseName(document.title)}${loop === undefined ? "" : `-loop-${loop + 1}`}.${format}`,
    text: write(document),
    maskedCount: document.maskedCount,
  };
}

function baseName(title: string): string {
  const words = excerpt(title, MAX_NAME_CHARS).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return sanitizeFilename(words.join("-").toLowerCase()) || "session";
}
