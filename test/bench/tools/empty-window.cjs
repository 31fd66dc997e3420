// The least an Electron app can do. Given a URL, it is the peer's browser.
const { app, BrowserWindow } = require("electron");

void app.whenReady().then(() => {
  const url = process.argv.find((arg) => arg.startsWith("--page="))?.slice("--page=".length);
  return new BrowserWindow({ width: 1360, height: 860 }).loadURL(url ?? "data:text/html,<p>Empty</p>");
});
