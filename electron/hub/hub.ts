import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { CatalogChanges } from "../../shared/model/library.ts";
import { type MachineState, splitKey } from "../../shared/model/machine.ts";
import { ProblemError } from "../../shared/problem.ts";
import type { Host } from "../files/host.ts";
import { createService } from "../service/service.ts";
import type { Emit, Service, ServiceOptions } from "../service/service-types.ts";
import type { Fleet } from "./fleet.ts";

/** The time after its first screen in which a window gets this machine's other sessions, and no machine is started. */
const OWN_SESSIONS_MS = 500;
/** The method `machines`, a filter by machine, or what may be a remote key. */
const NAMES_A_MACHINE = /@|"machines"/;

/**
 * This machine's service, joined by the other machines in the settings. Until there is one, calls go straight to
 * the service, and the rest of this folder is not loaded.
 */
export function createHub(options: ServiceOptions, host: Host, emit: Emit): Service {
  const { watch } = options;
  const folder = join(host.dataDir, "machines");
  let fleet: Promise<Fleet> | undefined;
  let isClosed = false;
  const service = createService(options, host, (event, clientId) => {
    emit(event, clientId);
    if (event.type === "settings-changed") followSettings();
  });

  function fleetNow(): Promise<Fleet> | undefined {
    if (service.machines().length > 0)
      fleet ??= import("./fleet.ts").then(({ Fleet }) => new Fleet(service, { host, folder, emit, watch }));
    return fleet;
  }

  function followSettings(): void {
    void fleetNow()?.then((loaded) => loaded.followSettings());
  }

  async function followOnceDrawn(): Promise<void> {
    await service.firstScreen;
    await sleep(OWN_SESSIONS_MS, undefined, { ref: false });
    if (!isClosed) followSettings();
  }

  const call: Service["call"] = async (method, input, clientId) => {
    if (!fleet && service.machines().length === 0) return service.call(method, input, clientId);
    const loaded =
      fleet || !watch || NAMES_A_MACHINE.test(JSON.stringify([method, input])) ? await fleetNow() : null;
    if (loaded) return loaded.call(method, input, clientId);
    if (method !== "changes") return service.call(method, input, clientId);
    void followOnceDrawn();
    const result = await service.call(method, input, clientId);
    if (!result.ok) return result;
    // A client must not take the sessions that are still to come for gone.
    const machines = service.machines().map(({ name }) => notYetReached(name));
    return { ok: true, value: { ...(result.value as CatalogChanges), remote: { revision: 0, machines } } };
  };

  // The last machine was taken out of the file while Loopscope was closed.
  if (existsSync(folder) && service.keptMachines()?.length === 0)
    rmSync(folder, { recursive: true, force: true });

  return {
    ...service,
    call,
    pathOf(key) {
      const machine = service.machines().find(({ name }) => name === splitKey(key).machine);
      if (machine && !service.catalog.get(key))
        throw new ProblemError("refused", `Its file is on ${machine.name}.`);
      return service.pathOf(key);
    },
    leave(clientId) {
      service.leave(clientId);
      void fleet?.then((loaded) => loaded.leave(clientId));
    },
    async [Symbol.asyncDispose]() {
      isClosed = true;
      await Promise.all([service[Symbol.asyncDispose](), fleet?.then((loaded) => loaded.close())]);
    },
  };
}

function notYetReached(name: string): MachineState {
  return { name, state: "connecting", sessionCount: 0, clockAheadMs: 0 };
}
