import { join } from "node:path";
import { asString, type JsonObject } from "../../../files/json-value.ts";
import { readSideBytes } from "../../../stores/side-file.ts";
import type { SessionPlace } from "../../source.ts";

// oh-my-pi keeps an image in `blobs`, beside its sessions, and leaves its hash in the log.

const BLOB = /^blob:sha256:([\da-f]{64})$/;
const ROOT = /^(.*?)(?:[\\/]archive)?[\\/]sessions[\\/](?!(?:.*[\\/])?sessions[\\/])/;

export function blobHashOf(block: JsonObject): string | undefined {
  return block.type === "image" ? BLOB.exec(asString(block.data) ?? "")?.[1] : undefined;
}

export function withBlob(block: JsonObject, logPath = ""): JsonObject {
  const hash = blobHashOf(block);
  if (hash === undefined) return block;
  const path = blobPath(logPath, hash);
  const bytes = path === undefined ? undefined : readSideBytes(path);
  return bytes ? { ...block, data: bytes.toString("base64") } : { text: "[An image that is not in the log]" };
}

export function blobFiles({ path, header }: SessionPlace): string[] {
  const hashes = asString(header.own?.blobHashes)?.split(" ") ?? [];
  return hashes.flatMap((hash) => blobPath(path, hash) ?? []);
}

function blobPath(logPath: string, hash: string): string | undefined {
  const root = ROOT.exec(logPath)?.[1];
  return root === undefined ? undefined : join(root, "blobs", hash);
}
