import type { Host } from "../files/host.ts";

export function hasDisplay({ platform, env }: Pick<Host, "platform" | "env">): boolean {
  return platform === "darwin" || platform === "win32" || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}
