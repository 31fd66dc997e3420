import type { ElectronApplication } from "playwright/test";

/**
 * Replaces a function of Electron's that would leave the app, such as "shell.openExternal", with one that
 * resolves to `answer`. Returns a function that gives the first argument of each call so far.
 */
export async function spyOn(app: ElectronApplication, name: string, answer?: unknown) {
  await app.evaluate(
    (electron, [path, result]) => {
      const [module, method] = path.split(".");
      const calls: unknown[] = (globalThis[path] = []);
      electron[module][method] = async (first) => {
        calls.push(typeof first === "string" ? first : null);
        return result;
      };
    },
    [name, answer] as const,
  );
  return () => app.evaluate((_electron, path) => globalThis[path], name);
}
