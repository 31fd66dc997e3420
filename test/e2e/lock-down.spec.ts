import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PACKAGE_ROOT } from "../../electron/files/package-root.ts";
import { flakyDateSession } from "../support/flaky-date.ts";
import { jsonLines, scratchDir } from "../support/scratch.ts";
import { expect, test as base } from "./harness/app.ts";
import { callFrom } from "./harness/bridge.ts";
import { spyOn } from "./harness/spy.ts";

/** A server of the test's own that stands in for the web, and counts who comes. */
const test = base.extend<{ outside: { url: string; connections: () => number } }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  outside: async ({}, provide) => {
    let count = 0;
    await using server = createServer((socket) => {
      count++;
      socket.destroy();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await provide({
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
      connections: () => count,
    });
  },
});

test("the page is sandboxed, and has the bridge and nothing of Node", async ({ launch }) => {
  const { app, page } = await launch();
  expect(
    await app.evaluate(({ webContents }) => webContents.getAllWebContents()[0]["getLastWebPreferences"]()),
  ).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    nodeIntegrationInSubFrames: false,
    webSecurity: true,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
    webviewTag: false,
  });
  expect(await page.evaluate("[typeof require, typeof process, Object.keys(loopscope).sort()]")).toEqual([
    "undefined",
    "undefined",
    ["call", "desktop", "listen", "openDropped"],
  ]);
});

test("the content security policy stops inline script, eval, and outside images, frames and requests", async ({
  launch,
  outside,
}) => {
  const { page } = await launch();
  await page.evaluate((url) => {
    const refused: string[] = (window["refused"] = []);
    document.addEventListener("securitypolicyviolation", (event) =>
      refused.push(`${event.effectiveDirective} ${event.blockedURI}`),
    );
    const add = (tag, fields) => document.body.append(Object.assign(document.createElement(tag), fields));
    add("script", { textContent: "window.ran = true" });
    add("img", { src: url });
    add("iframe", { src: url });
    fetch(url).catch(() => null);
    // oxlint-disable-next-line no-implied-eval -- This is what must be refused.
    setTimeout("window.ran = true");
  }, outside.url);
  await expect
    .poll(() => page.evaluate("refused.map((text) => text.replace(/http.*/, 'outside')).sort()"))
    .toEqual([
      "connect-src outside",
      "frame-src outside",
      "img-src outside",
      "script-src eval",
      "script-src-elem inline",
    ]);
  expect(await page.evaluate("window.ran")).toBeUndefined();
});

test("the page cannot navigate away, open a window or get a permission", async ({ launch, outside }) => {
  const { app, page } = await launch();
  await app.evaluate(({ webContents }) => {
    const [contents] = webContents.getAllWebContents();
    globalThis.cancelled = new Promise((resolve) =>
      contents.once("will-frame-navigate", (event) => resolve(event.defaultPrevented)),
    );
  });
  expect(await page.evaluate((url) => window.open(url), outside.url)).toBeNull();
  expect(await page.evaluate("Notification.requestPermission()")).toBe("denied");
  expect(
    await page.evaluate("navigator.permissions.query({ name: 'clipboard-read' }).then(({ state }) => state)"),
  ).toBe("denied");
  await page.evaluate((url) => location.assign(url), outside.url);
  expect(await app.evaluate(() => globalThis.cancelled)).toBe(true);
  expect(await page.evaluate("location.href")).toBe("loopscope://app/");
});

test("the app's scheme gives the renderer's files and no others", async ({ launch }) => {
  const { app } = await launch();
  const statusOf = (url) => app.evaluate(async ({ net }, address) => (await net.fetch(address)).status, url);
  expect(await statusOf("loopscope://app/index.html")).toBe(200);
  for (const path of [
    "app/..%2fnode%2fmain.js",
    "app/assets/..%2f..%2f..%2fpackage.json",
    "other/index.html",
  ])
    expect(await statusOf(`loopscope://${path}`)).toBe(404);
});

test("a call is refused if its input is wrong, if it names a path, or if it comes from another window", async ({
  launch,
}) => {
  const { app, page } = await launch();
  for (const [method, input] of [
    ["reveal", { key: "k", path: "/" }],
    ["rename", { key: 1 }],
    ["openPath", "/"],
    ["constructor", {}],
  ] as const)
    expect(await callFrom(page, method, input)).toMatchObject({
      ok: false,
      problem: { code: "invalid-input" },
    });

  const stranger = app.evaluate(
    async ({ BrowserWindow }, preload) => {
      const { webContents } = new BrowserWindow({ show: false, webPreferences: { preload } });
      await webContents.loadURL("loopscope://app/");
      return webContents.executeJavaScript("loopscope.call('settings', {}).catch(String)");
    },
    join(PACKAGE_ROOT, "dist/node/preload.cjs"),
  );
  expect(await stranger).toContain("Only Loopscope's own page");
});

test("a call is refused from the window itself once it shows another page", async ({ launch }) => {
  const { page } = await launch();
  await page.getByRole("button", { name: "Settings" }).waitFor();
  await page.goto("data:text/html,other");
  const answer = await page.evaluate("loopscope.call('settings', {}).catch(String)");
  expect(answer).toContain("Only Loopscope's own page");
});

test("a webview is refused even where the tag is on", async ({ launch }) => {
  const { app } = await launch();
  const refused = await app.evaluate(({ BrowserWindow }) => {
    const { webContents } = new BrowserWindow({ show: false, webPreferences: { webviewTag: true } });
    void webContents.loadURL("data:text/html,<webview src='about:blank'></webview>");
    return new Promise((resolve) =>
      webContents.once("will-attach-webview", (event) => resolve(event.defaultPrevented)),
    );
  });
  expect(refused).toBe(true);
});

test("behind the policy, the session itself lets no request out and reads no file", async ({
  launch,
  outside,
}) => {
  const { app } = await launch();
  for (const url of [outside.url, pathToFileURL(flakyDateSession().path).href]) {
    const loading = app.evaluate(
      ({ BrowserWindow }, address) => new BrowserWindow({ show: false }).loadURL(address),
      url,
    );
    await expect(loading).rejects.toThrow("ERR_BLOCKED_BY_CLIENT");
  }
  const resolving = app.evaluate(({ session }) => session.defaultSession.resolveHost("localhost"));
  await expect(resolving).rejects.toThrow("ERR_NAME_NOT_RESOLVED");
  expect(outside.connections()).toBe(0);
});

test("reading a session and typing make no request, and a link opens only in the browser", async ({
  launch,
  outside,
}) => {
  const session = flakyDateSession();
  const reply = `![picture](${outside.url}a.png) <img src="${outside.url}b.png"> [the manual](${outside.url}manual)`;
  appendFileSync(
    session.path,
    jsonLines(
      { message: { role: "user", content: "Show me" } },
      { message: { role: "assistant", content: reply } },
    ),
  );
  const netLog = join(scratchDir(), "net.json");
  const { app, page } = await launch([`--log-net-log=${netLog}`, "--dir", session.dir, session.path]);
  const opened = await spyOn(app, "shell.openExternal");

  await page.getByRole("link", { name: "the manual" }).click();
  await expect.poll(opened).toEqual([`${outside.url}manual`]);
  for (const url of ["file:///", "javascript:void 0", "smb://localhost/share", "mailto:a@localhost"])
    expect(await callFrom(page, "openLink", { url })).toMatchObject({ ok: false });
  expect(await opened()).toHaveLength(1);
  await page.keyboard.press("ControlOrMeta+K");
  await page.keyboard.type("mispeled wrds ");
  await app.close();

  // Chromium logs every request and socket of its network stack, its own background ones included.
  const { constants, events } = JSON.parse(readFileSync(netLog, "utf8"));
  const outward = ["URL_REQUEST", "SOCKET", "UDP_SOCKET", "HOST_RESOLVER_IMPL_JOB"].map(
    (name) => constants.logSourceType[name],
  );
  expect(outward).not.toContain(undefined);
  expect(events.filter(({ source }) => outward.includes(source.type))).toEqual([]);
  expect(outside.connections()).toBe(0);
});
