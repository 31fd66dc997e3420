/**
 * Runs a task at once. However many requests arrive while it runs, they cause one more run, so a burst of
 * changes costs no waiting and builds no queue. The task handles its own failures.
 */
export function coalesce(task: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  const run = (): void => {
    wanted = running;
    if (running) return;
    running = true;
    void task().finally(() => {
      running = false;
      if (wanted) run();
    });
  };
  return run;
}
