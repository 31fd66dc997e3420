/** The Electron channels between the preload and the main process. */
export const CHANNELS = {
  call: "loopscope:call",
  event: "loopscope:event",
  listening: "loopscope:listening",
  openDropped: "loopscope:open-dropped",
} as const;
