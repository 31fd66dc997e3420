/** Where a served page finds its WebSocket, relative to itself. */
export const SOCKET_PATH = "socket";

export type SocketCall = [id: number, method: string, input: unknown];
/** The answer to the call with that id, or an event. */
export type SocketAnswer = [id: number | null, json: string];
