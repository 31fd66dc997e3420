import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2"] as const;

/** Handles the signals that would end this process, until `owner` is disposed. */
export function onSignals(owner: DisposableStack, handle: (signal: NodeJS.Signals) => void): void {
  for (const signal of SIGNALS.filter((name) => name in constants.signals)) {
    const listener = (): void => handle(signal);
    process.on(signal, listener);
    owner.defer(() => process.off(signal, listener));
  }
}

/** As a shell reports a process that a signal ended. */
export function statusOf(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}
