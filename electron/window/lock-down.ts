import { app, type Session, type WebContents, type WebPreferences } from "electron";
import { DEV_SERVER } from "./page-protocol.ts";

export const LOCKED_PREFERENCES: WebPreferences = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  spellcheck: false,
  webgl: false,
};

/** Applies to every session and page that the app will ever have. Call it before the app is ready. */
export function lockDown(): void {
  // No name resolves, which also stops the traffic that Chromium starts without a request from a page.
  if (!DEV_SERVER) app.commandLine.appendSwitch("host-resolver-rules", "MAP * ~NOTFOUND");
  app.commandLine.appendSwitch("no-proxy-server");
  app.on("session-created", lockSession);
  app.on("web-contents-created", (_event, contents) => lockContents(contents));
}

function lockSession(session: Session): void {
  session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.setPermissionCheckHandler(() => false);
  // Chromium downloads a dictionary for each language listed, even with spell checking off.
  session.setSpellCheckerLanguages([]);
  session.setSpellCheckerEnabled(false);
  session.on("will-download", (event) => event.preventDefault());
  session.webRequest.onBeforeRequest(
    { urls: ["http://*/*", "https://*/*", "ws://*/*", "wss://*/*", "file:///*"] },
    ({ url }, answer) => answer({ cancel: new URL(url).host !== DEV_SERVER?.host }),
  );
}

function lockContents(contents: WebContents): void {
  contents.setWindowOpenHandler(() => ({ action: "deny" }));
  contents.setWebRTCIPHandlingPolicy("disable_non_proxied_udp");
  contents.on("will-attach-webview", (event) => event.preventDefault());
  contents.on("will-frame-navigate", (event) => {
    // The dev server reloads the page after a change that it cannot swap in.
    if (event.url !== DEV_SERVER?.href) event.preventDefault();
  });
}
