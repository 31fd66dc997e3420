import type { Host } from "../../files/host.ts";
import { asObject, type JsonObject, parseJsonOrUndefined } from "../../files/json-value.ts";
import { asLines } from "../../files/as-lines.ts";
import { onLines } from "../../files/on-lines.ts";
import { askServer } from "../ask-tool.ts";
import { usualRoot } from "./layout.ts";

const PATIENCE_MS = 20_000;
const [INITIALIZE, REQUEST] = [1, 2];
const CLIENT = { clientInfo: { name: "loopscope", version: "1" }, capabilities: { experimentalApi: true } };

/** `failure` starts the message if it fails. */
type Request = { method: string; params: object; failure: string };

/** Asks Codex to name a thread. It keeps names in a database that only it may write. */
export async function setThreadName(root: string, threadId: string, name: string, host: Host): Promise<void> {
  const failure = "Codex did not take the title";
  await askCodex(root, host, { method: "thread/name/set", params: { threadId, name }, failure });
}

/** Starts Codex on this root for one request, and gives the result once it has ended. */
export async function askCodex(
  root: string,
  host: Host,
  { failure, ...request }: Request,
): Promise<JsonObject> {
  const env = environmentFor(root, host);
  const command = { program: "codex", args: ["app-server"], cwd: root, env, failure };
  return askServer(command, PATIENCE_MS, ({ stdin, stdout }, finish) => {
    const send = (message: object): boolean => stdin.write(asLines(message));
    onLines(stdout, (line) => {
      const message = asObject(parseJsonOrUndefined(line));
      const { id, method, error } = message;
      if (method !== undefined || (id !== INITIALIZE && id !== REQUEST)) return;
      if (id === REQUEST || error) return finish(message);
      send({ method: "initialized" });
      send({ id: REQUEST, ...request });
    });
    send({ id: INITIALIZE, method: "initialize", params: CLIENT });
  });
}

function environmentFor(root: string, host: Host): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...host.env, CODEX_HOME: root };
  // That variable says where the usual root's database is, not another's.
  if (root !== usualRoot(host)) delete env.CODEX_SQLITE_HOME;
  return env;
}
