import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { PACKAGE_ROOT } from "../files/package-root.ts";

const PAGE_DIR = join(PACKAGE_ROOT, "dist/renderer");

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

export type PageFile = { body: Buffer<ArrayBuffer>; headers: Record<string, string> };

/**
 * One of the built renderer's files, for window and browser alike. A request is only ever compared with
 * the list of those files, so no spelling of a path leads anywhere else.
 */
export function pageFile(pathname: string, connectSource = "'none'"): PageFile | null {
  const wanted = pathname === "/" ? "index.html" : pathname.slice(1);
  const assets = readdirSync(join(PAGE_DIR, "assets")).map((name) => `assets/${name}`);
  const name = ["index.html", ...assets].find((known) => known === wanted);
  if (!name) return null;
  return {
    body: readFileSync(join(PAGE_DIR, name)),
    headers: {
      "Content-Type": CONTENT_TYPES[extname(name)] ?? "application/octet-stream",
      "Content-Security-Policy": `${CONTENT_SECURITY_POLICY}; connect-src ${connectSource}`,
      "X-Content-Type-Options": "nosniff",
      "X-DNS-Prefetch-Control": "off",
      "Referrer-Policy": "no-referrer",
    },
  };
}
