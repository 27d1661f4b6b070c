// Runs long work in slices, so that the page stays responsive. The work is a generator that yields between its steps.

/**
 * @template Result
 * @typedef {Generator<void, Result, void>} Steps
 */

/* exported Pace */
var Pace = (() => {
  const SLICE_MS = 8;

  /**
   * @template Result
   * @param {Steps<Result>} steps
   * @param {AbortSignal} signal
   * @returns {Promise<Result>}
   */
  async function run(steps, signal) {
    for (;;) {
      await nextTask(signal);
      const deadline = performance.now() + SLICE_MS;
      do {
        const step = steps.next();
        if (step.done) return step.value;
      } while (performance.now() < deadline);
    }
  }

  /**
   * A message, because a timer in a background tab fires only once a second.
   * @param {AbortSignal} signal
   */
  async function nextTask(signal) {
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    port1.close();
    signal.throwIfAborted();
  }

  /**
   * @param {number} ms
   * @param {AbortSignal} signal
   */
  async function sleep(ms, signal) {
    await new Promise((resolve) => setTimeout(resolve, ms));
    signal.throwIfAborted();
  }

  return { run, nextTask, sleep };
})();
