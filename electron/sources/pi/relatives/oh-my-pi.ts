import { dirname } from "node:path";
import { type Host, pathsOf, xdgDataFolder } from "../../../files/host.ts";
import { asString } from "../../../files/json-value.ts";
import type { Header } from "../../../stores/outline.ts";
import { readOnlyRelative } from "../../relative.ts";
import type { SessionPlace } from "../../source.ts";
import { pi } from "../index.ts";
import { headerOfFile, idOfFile } from "../layout.ts";
import { blobFiles } from "./blobs.ts";

const IN_ROOT = /[\\/](\.omp[\\/]agent|omp)[\\/](archive[\\/])?sessions[\\/]/;
/** Databases, settings with keys in them, and images. */
const BESIDE_SESSIONS = /[\\/]\.omp[\\/]agent[\\/](?!(sessions|archive)$)[^\\/]+$/;
/** Its archive is packed, and so is a kept copy. */
const PARENT_ENDINGS = [".jsonl", ".jsonl.gz", ".jsonl.zst"];

/** It also obeys pi's variable, so a file in pi's folder is told by its lines. */
export const ohMyPi = readOnlyRelative(pi, {
  label: "oh-my-pi",
  folders: sessionFolders,
  neverRead: /^agent\.db$/,
  passesOver: (path) => BESIDE_SESSIONS.test(path),
  wrote: ({ path, header }) => header.own?.writer === "oh-my-pi" || IN_ROOT.test(path),
  needs: blobFiles,
  side: { paths: () => [], apply: withPlace },
});

function sessionFolders(host: Host): string[] {
  const paths = pathsOf(host.platform);
  const roots = [paths.join(host.homeDir, ".omp", "agent"), paths.join(xdgDataFolder(host), "omp")];
  return roots.flatMap((root) => [paths.join(root, "sessions"), paths.join(root, "archive", "sessions")]);
}

/** A sub-agent lies in the folder that has its parent's file name, and is named as the call's result names it. */
function withPlace({ path, header }: SessionPlace): Header {
  const parents = PARENT_ENDINGS.values().map((ending) => headerOfFile(dirname(path) + ending));
  const id = asString(parents.find(Boolean)?.id);
  return {
    ...header,
    ...(id && { parent: { id, childName: idOfFile(path) }, forkedFromId: undefined }),
    archiveNote: path.endsWith(".gz") ? "packed archive" : undefined,
  };
}
