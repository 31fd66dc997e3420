/**
 * Runs a task at once. However many requests arrive while it runs, they cause one more run, so a burst of
 * changes costs no waiting and builds no queue. The task handles its own failures, and `restMs`
 * pass between the end of one run and the start of the next.
 */
export function coalesce(task: () => Promise<void>, restMs = 0): () => void {
  let running = false;
  let wanted = false;
  const run = (): void => {
    wanted = running;
    if (running) return;
    running = true;
    void task().finally(() => (restMs > 0 ? setTimeout(finish, restMs) : finish()));
  };
  const finish = (): void => {
    running = false;
    if (wanted) run();
  };
  return run;
}
