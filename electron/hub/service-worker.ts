import { parentPort, workerData } from "node:worker_threads";
import { connect } from "../threads/worker-rpc.ts";
import { keepCompiledCode } from "../files/compile-cache.ts";
import { currentHost } from "../files/host.ts";
import type { ServiceOptions } from "../service/service-types.ts";
import type { EventSink, WorkerCalls } from "./service-thread.ts";

if (parentPort) {
  keepCompiledCode();
  const { createHub } = await import("./hub.ts");
  const service = createHub(
    { ...(workerData as ServiceOptions), onOpened: (opened) => void main.onOpened.asEvent(opened) },
    currentHost(),
    (event, clientId) => void main.emit.asEvent(event, clientId),
  );
  const main = connect<EventSink, WorkerCalls>(parentPort, {
    call: async (...call) => JSON.stringify(await service.call(...call)),
    leave: service.leave,
    openPath: service.openPath,
    addFolder: service.addFolder,
    changeMachines: service.changeMachines,
    pathOf: service.pathOf,
    close: async () => service[Symbol.asyncDispose](),
  });
}
