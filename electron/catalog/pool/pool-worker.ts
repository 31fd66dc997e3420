import { parentPort } from "node:worker_threads";
import { TASKS } from "./tasks.ts";
import { connect } from "./worker-rpc.ts";

if (parentPort) connect(parentPort, TASKS);
