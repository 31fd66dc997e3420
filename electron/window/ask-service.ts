import type { Input, Output, ServiceMethod } from "../../shared/ipc/contract.ts";
import { type Result, unwrap } from "../../shared/problem.ts";
import type { ServiceThread } from "../service/service-thread.ts";

/** A call whose answer the main process reads itself instead of passing it on. */
export async function ask<M extends ServiceMethod>(
  service: ServiceThread,
  method: M,
  input: Input<M>,
): Promise<Output<M>> {
  return unwrap(JSON.parse(await service.call(method, input)) as Result<Output<M>>);
}
