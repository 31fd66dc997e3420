import { vi } from "vitest";

/** Gives the page's modules, when they are next imported, a service that answers like this. Returns its `emit`. */
export function standInService(answer: (method: string, input) => unknown): (event: object) => void {
  let listener: (json: string) => void;
  const call = async (method, input) => JSON.stringify({ ok: true, value: await answer(method, input) });
  const localStorage = { getItem: () => null, setItem: () => undefined };
  vi.resetModules();
  vi.stubGlobal("window", { localStorage, loopscope: { call, listen: (given) => (listener = given) } });
  return (event) => listener(JSON.stringify(event));
}
