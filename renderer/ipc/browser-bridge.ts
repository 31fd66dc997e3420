import type { AppEvent, Bridge } from "../../shared/ipc/events.ts";
import { SOCKET_PATH, type SocketAnswer, type SocketCall } from "../../shared/ipc/socket.ts";
import type { Result } from "../../shared/problem.ts";

const RECONNECT_MS = 1000;

const LOST = "The connection to Loopscope was lost.";
const REMEDY =
  "Check that `loopscope serve` and the tunnel are still running. A new server has a new address.";
const LOST_ANSWER = JSON.stringify({
  ok: false,
  problem: { code: "refused", message: LOST, remedy: REMEDY },
} satisfies Result<never>);

/** The bridge of a page that `loopscope serve` gave to a browser. It outlives a dropped tunnel. */
export function browserBridge(): Bridge {
  const listeners = new Set<(eventJson: string) => void>();
  const unanswered = new Map<number, (resultJson: string) => void>();
  const emit = (eventJson: string) => listeners.forEach((listener) => listener(eventJson));
  const announce = (event: AppEvent) => emit(JSON.stringify(event));
  let lastId = 0;
  let isLost = false;
  let connection = connect();

  function connect(): Promise<WebSocket | null> {
    const { promise, resolve } = Promise.withResolvers<WebSocket | null>();
    const socket = new WebSocket(new URL(SOCKET_PATH, location.href.replace("http", "ws")));
    socket.addEventListener("open", () => {
      resolve(socket);
      // Events were missed, so the page has to ask for everything again.
      if (isLost) announce({ type: "service-restarted" });
      isLost = false;
    });
    socket.addEventListener("message", ({ data }: MessageEvent<string>) => {
      const [id, json] = JSON.parse(data) as SocketAnswer;
      if (id === null) emit(json);
      else unanswered.get(id)?.(json);
    });
    socket.addEventListener("close", () => {
      resolve(null);
      unanswered.forEach((answer) => answer(LOST_ANSWER));
      if (!isLost) announce({ type: "message", text: `${LOST} ${REMEDY}` });
      isLost = true;
      setTimeout(() => (connection = connect()), RECONNECT_MS);
    });
    return promise;
  }

  return {
    async call(method, input) {
      const socket = await connection;
      if (socket?.readyState !== WebSocket.OPEN) return LOST_ANSWER;
      const id = ++lastId;
      socket.send(JSON.stringify([id, method, input] satisfies SocketCall));
      return new Promise<string>((resolve) => unanswered.set(id, resolve)).finally(() =>
        unanswered.delete(id),
      );
    },
    listen(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
