import { app, type BrowserWindow, Menu } from "electron";
import type { CommandId } from "../../shared/commands.ts";
import { menuBarTemplate, textMenuTemplate } from "./menu-template.ts";

export function installMenus(window: BrowserWindow, run: (id: CommandId) => void): void {
  app.setAboutPanelOptions({ applicationName: "Loopscope", applicationVersion: app.getVersion() });
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuBarTemplate(process.platform, run)));
  window.webContents.on("context-menu", (_event, target) => {
    const template = textMenuTemplate(target);
    if (template.length > 0) Menu.buildFromTemplate(template).popup({ window });
  });
}
