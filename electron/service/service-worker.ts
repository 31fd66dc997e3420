import { parentPort, workerData } from "node:worker_threads";
import { connect } from "../catalog/pool/worker-rpc.ts";
import { currentHost } from "../files/host.ts";
import type { EventSink, RemoteService } from "./service-thread.ts";
import type { ServiceOptions } from "./service-types.ts";
import { createService } from "./service.ts";

if (parentPort) {
  const service = createService(
    workerData as ServiceOptions,
    currentHost(),
    (event) => void main.emit.asEvent(event),
  );
  const main = connect<EventSink, RemoteService>(parentPort, {
    call: service.call,
    openPath: service.openPath,
    addFolder: service.addFolder,
    pathOf: service.pathOf,
    close: async () => service[Symbol.asyncDispose](),
  });
}
