// The page's side of the messages to the background script.

/* exported Link */
var Link = (() => {
  /** The browser may stop the background script at any time. Asking again starts it. */
  const MAX_ATTEMPTS = 3;
  const RETRY_MS = 300;

  class Failed extends Error {
    /** @param {import("../protocol.js").Failure} failure */
    constructor(failure) {
      super(failure.code);
      this.failure = failure;
    }
  }

  /**
   * @param {import("../protocol.js").RequestKind} kind
   * @param {Record<string, unknown>} body
   * @param {{signal?: AbortSignal, onStage?: import("../protocol.js").OnStage}} options
   * @returns {Promise<any>} The server's answer.
   */
  async function ask(kind, body, { signal = new AbortController().signal, onStage } = {}) {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      signal.throwIfAborted();
      const port = chrome.runtime.connect();
      const finished = new AbortController();
      /** @type {import("../protocol.js").Reply | null} */
      const outcome = await new Promise((resolve) => {
        port.onMessage.addListener((reply) => {
          if (reply.kind === "progress") onStage?.(reply.stage, reply.progress);
          else resolve(reply);
        });
        port.onDisconnect.addListener(() => resolve((void chrome.runtime.lastError, null)));
        signal.addEventListener("abort", () => resolve(null), { signal: finished.signal });
        port.postMessage(/** @satisfies {import("../protocol.js").ServerRequest} */ ({ kind, body }));
      });
      finished.abort();
      port.disconnect();
      signal.throwIfAborted();
      if (outcome?.kind === "answer") return outcome.body;
      if (outcome?.kind === "failure") throw new Failed(outcome.failure);
      await Pace.sleep(RETRY_MS, signal);
    }
    throw new Failed({ code: "interrupted" });
  }

  /** @param {import("../protocol.js").Note} note */
  async function tell(note) {
    // The id is gone once the extension has been reloaded or removed.
    return chrome.runtime?.id && chrome.runtime.sendMessage(note).catch(console.debug);
  }

  /**
   * @param {unknown} error
   * @returns {import("../protocol.js").Failure}
   */
  function failureOf(error) {
    return error instanceof Failed ? error.failure : { code: "interrupted", detail: String(error) };
  }

  return { Failed, ask, tell, failureOf };
})();
