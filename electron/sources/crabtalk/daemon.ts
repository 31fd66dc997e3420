import { existsSync, realpathSync } from "node:fs";
import { connect, type NetConnectOpts } from "node:net";
import { dirname, join } from "node:path";
import { errorCode } from "../../files/file-errors.ts";
import { readDocument } from "../../files/log-bytes.ts";

const PATIENCE_MS = 500;

/** Whether a daemon that may hold this session accepts connections. Nothing on disk says which ones it holds. */
export async function daemonIsUp(sessionPath: string, homeDir: string): Promise<boolean> {
  const beside = [sessionPath, realpathSync(sessionPath)].map((path) => dirname(dirname(path)));
  const roots = new Set([join(homeDir, ".crabtalk"), ...beside]);
  const answers = await Promise.all(
    [...roots].flatMap((root) => addressesIn(join(root, "run"))).map(accepts),
  );
  return answers.includes(true);
}

function addressesIn(runDir: string): NetConnectOpts[] {
  const socket = join(runDir, "crabtalk.sock");
  const portFile = join(runDir, "crabtalk.port");
  const port = existsSync(portFile) ? Number(readDocument(portFile)) : 0;
  return [
    ...(existsSync(socket) ? [{ path: socket }] : []),
    ...(Number.isInteger(port) && port > 0 && port < 65_536 ? [{ host: "127.0.0.1", port }] : []),
  ];
}

/** A daemon too busy to answer, or one that turns this user away, is still there. */
function accepts(address: NetConnectOpts): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ ...address, timeout: PATIENCE_MS });
    const answer = (up: boolean): void => {
      socket.destroy();
      resolve(up);
    };
    socket.once("connect", () => answer(true));
    socket.once("timeout", () => answer(true));
    socket.once("error", (error) => answer(["EAGAIN", "EACCES"].includes(errorCode(error) ?? "")));
  });
}
