import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from "electron";
import { CHANNELS } from "../shared/ipc/channels.ts";
import type { Bridge } from "../shared/ipc/events.ts";

const bridge: Bridge = {
  call: (method, input) => ipcRenderer.invoke(CHANNELS.call, method, input),
  listen(listener) {
    const forward = (_event: IpcRendererEvent, eventJson: string) => listener(eventJson);
    ipcRenderer.on(CHANNELS.event, forward);
    void ipcRenderer.invoke(CHANNELS.listening);
    return () => void ipcRenderer.off(CHANNELS.event, forward);
  },
};

contextBridge.exposeInMainWorld("loopscope", {
  ...bridge,
  desktop: true,
  // Only a file that the user really dropped has a path, so the page cannot name one of its own.
  openDropped: (file: File) => ipcRenderer.invoke(CHANNELS.openDropped, webUtils.getPathForFile(file)),
});
