import { hash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { type Session, versionOf } from "../catalog/session/session.ts";
import { ifPossible } from "../files/file-errors.ts";
import { parseJsonOrUndefined } from "../files/json-value.ts";
import { privateDir } from "../files/private-dir.ts";
import { replaceFile } from "../files/replace-file.ts";

const FILE_NAME = "secret-places.json";
const Stored = z.record(z.string(), z.tuple([z.string(), z.array(z.int())]));
type Stored = z.infer<typeof Stored>;

/**
 * Which passages of each session hold a secret, so that the next process reads only those. It is a cache, and holds
 * no text. Another build may find other secrets, and starts anew.
 */
export class SecretPlaces {
  readonly #dataDir: string;
  readonly #stored: Stored;
  #unsaved: Stored = {};

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
    this.#stored = this.#load();
  }

  /** Undefined unless the session was searched as it is now. */
  of(session: Session): number[] | undefined {
    const [version, positions] = this.#stored[idOf(session)] ?? [];
    return version === stateOf(session) ? positions : undefined;
  }

  note(session: Session, positions: number[]): void {
    const id = idOf(session);
    this.#stored[id] = this.#unsaved[id] = [stateOf(session), positions];
  }

  save(): void {
    if (Object.keys(this.#unsaved).length === 0) return;
    // Other processes store other projects.
    const text = JSON.stringify({ ...this.#load(), ...this.#unsaved });
    this.#unsaved = {};
    ifPossible(() => replaceFile(join(privateDir(this.#dataDir, "index"), FILE_NAME), text));
  }

  #load(): Stored {
    const text = ifPossible(() => readFileSync(join(this.#dataDir, "index", FILE_NAME), "utf8"));
    return Stored.safeParse(parseJsonOrUndefined(text ?? "")).data ?? {};
  }
}

const digest = (text: string): string => hash("sha256", text, "base64url").slice(0, 22);
const idOf = ({ unit, header }: Session): string => digest(`${unit.id}\n${header.id}`);
/** A build puts its code in one folder, under names that hash it. So this differs whenever a reader or a rule does. */
const BUILD = digest(
  readdirSync(import.meta.dirname)
    .map((name) => `${name} ${statSync(join(import.meta.dirname, name)).size}`)
    .join(),
);

/** Differs between any two sessions, and whenever one changes. */
export function stateOf(session: Session): string {
  return digest(`${idOf(session)}\n${versionOf(session)}\n${BUILD}`);
}
