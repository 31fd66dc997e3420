import { parentPort } from "node:worker_threads";
import { connect } from "../threads/worker-rpc.ts";
import { findSecrets, once } from "./find-secrets.ts";
import { findPlaces } from "./read-passages.ts";

const find = once(findSecrets);
const TASKS = { findPlaces, findEach: (texts: string[]) => texts.map(find) };
export type Tasks = typeof TASKS;

if (parentPort) connect(parentPort, TASKS);
