import type { PullRequest } from "../../../shared/model/session.ts";
import { asString } from "../../files/json-value.ts";

const MAX_URL_CHARS = 2000;
/** `gh`, `glab` and GitLab's answer to a push print the address on a line of its own, which a tool may pass on in JSON. */
const PRINTED_URL =
  /(?:^(?:remote: {1,4}| )?|\\n|")(https?:\/\/[^\s"\\]{1,500}\/(?:pull|merge_requests)\/\d+)(?= {0,20}\r?$|\\[rn]|")/gm;

/** Git calls a detached head `HEAD`. */
export function asBranch(value: unknown): string | null {
  const name = asString(value);
  return name && name !== "HEAD" ? name : null;
}

/** The address becomes a link, so only a web address is taken, and without its credentials. */
export function asPullRequest(address: unknown, statedNumber?: unknown): PullRequest | undefined {
  const url = URL.parse(asString(address) ?? "");
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > MAX_URL_CHARS) return undefined;
  const number = Number(statedNumber ?? /\/(\d+)\/?$/.exec(url.pathname)?.[1]);
  return Number.isSafeInteger(number) && number > 0 ? { number, url: url.origin + url.pathname } : undefined;
}

export function pullRequestsPrinted(output: string): PullRequest[] {
  return [...output.matchAll(PRINTED_URL)].flatMap(([, address]) => asPullRequest(address) ?? []);
}

/** One name, `host/owner/name`, for every way to spell a remote. It has no credentials. A local path has none. */
export function asRemote(value: unknown): string | undefined {
  const text = asString(value)?.trim() ?? "";
  if (text.length > MAX_URL_CHARS) return undefined;
  // Git also takes `user@host:path`, where a host of one letter would be a Windows drive.
  const url = URL.parse(text.includes("://") ? text : text.replace(/^([^/:]{2,}):/, "ssh://$1/"));
  const path = url?.pathname.split("/").filter(Boolean).join("/");
  // An `@` in the path is left of a password that has a slash in it.
  if (!url?.hostname || !path || path.includes("@")) return undefined;
  return `${url.hostname}/${path.replace(/\.git$/, "")}`.toLowerCase();
}
