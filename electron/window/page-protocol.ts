import { app, protocol } from "electron";
import { pageFile } from "../page/page-files.ts";

/** Fixed when the app is built, and null except under `npm run dev`. */
declare const DEV_SERVER_URL: string | null;

const SCHEME = "loopscope";

export const DEV_SERVER = DEV_SERVER_URL === null ? null : new URL(DEV_SERVER_URL);
export const PAGE_URL = DEV_SERVER?.href ?? `${SCHEME}://app/`;

/** Serves the renderer from a scheme of our own. Call it before the app is ready. */
export function registerPageProtocol(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  // Its successor, `protocol.handle`, loads Node's `fetch`, which delays the first screen by a seventh.
  app.once("ready", () =>
    protocol.registerBufferProtocol(SCHEME, ({ url }, answer) => {
      const file = url.startsWith(PAGE_URL) ? pageFile(new URL(url).pathname) : null;
      answer(file ? { data: file.body, headers: file.headers } : { statusCode: 404, data: Buffer.alloc(0) });
    }),
  );
}
