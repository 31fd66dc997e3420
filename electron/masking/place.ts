// A place is a spot in a URL, a command, a call or a sentence where a secret stands without a name.
import type { SecretKind } from "../../shared/model/masking.ts";
import { isPlainlyCode, looksChosen, looksRandom } from "./secret-values.ts";

export type Place = {
  name: string;
  kind: SecretKind;
  /** Cheap to look for. The rest is tried only just after it. */
  cue: string;
  /** Without this, the cue has to start a word of ASCII. One that starts with a sign is the quickest to look for. */
  startsAt?: "sign" | "anywhere";
  /** Its last group that matched is the secret. */
  rest: string;
  accepts?: (value: string) => boolean;
};

const raw = String.raw;
export const QUOTED = raw`(?:"([^"\n\\]{1,400})"|'([^'\n]{1,400})')`;

export const password = (name: string, cue: string, rest: string, accepts?: Place["accepts"]): Place => ({
  name,
  kind: "password",
  cue,
  rest,
  accepts,
});
export const generated = (name: string, kind: SecretKind, cue: string, rest: string): Place => ({
  name,
  kind,
  cue,
  rest,
  accepts: looksRandom,
});
export const atSign = (place: Place): Place => ({ ...place, startsAt: "sign" });
export const anywhere = (place: Place): Place => ({ ...place, startsAt: "anywhere" });
export const isNoWord = (value: string): boolean =>
  !isPlainlyCode(value) && (looksChosen(value) || looksRandom(value, 12));
/** Not a path, a call, a time, or the way that a password is stored. */
export const isTyped = (value: string): boolean =>
  isNoWord(value) && !/[/(]|^\d+[:-]|^(?:base|utf|sha|md|argon|pbkdf|aes)-?\d/i.test(value);
