import { posix } from "node:path";
import type { Input } from "../../shared/ipc/contract.ts";
import { fullPath } from "../catalog/changes/places.ts";
import { checkoutNames } from "../features/changes/gone-checkouts.ts";
import type { RemoteMachine } from "./remote-machine.ts";

type Question = { machine: string; input: Input<"blameFile"> };

/** A machine is asked about a file as it lies here, and as it would lie in each clone there that has its checkout's name. */
export function blameQuestions(input: Input<"blameFile">, { name, mirror }: RemoteMachine): Question[] {
  const { found, line } = input;
  if (found?.text === undefined) return [{ machine: name, input }];
  // The file's text stays here, but for the lines that the question holds anyway.
  const text = line ? [...line.above, line.text, ...line.below].join("\n") : "";
  const about = (paths: string[]): Question => ({
    machine: name,
    input: { ...input, found: { ...found, paths, text } },
  });
  if (found.inCheckout === undefined) return [about(found.paths)];

  const inCheckout = fullPath(found.inCheckout);
  const names = checkoutNames({ spellings: found.paths.map((path) => fullPath(path)), inCheckout });
  const repositories = new Set(mirror.entries().flatMap(({ summary }) => summary.repository ?? []));
  const clones = [...repositories].filter((folder) => names.includes(posix.basename(fullPath(folder))));
  return [about(found.paths), ...clones.map((folder) => about([fullPath(inCheckout, folder)]))];
}
