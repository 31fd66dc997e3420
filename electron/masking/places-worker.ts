import { parentPort } from "node:worker_threads";
import { connect } from "../threads/worker-rpc.ts";
import { findPlaces } from "./read-passages.ts";

if (parentPort) connect(parentPort, { findPlaces });
