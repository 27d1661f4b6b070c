// The only code that talks to the server or sees the token.

/** @import {CapturedPage, Failure, Report, Sensitivity, Stage} from "../protocol.js" */
/** @typedef {{port: number, token: string}} Config */

const API_VERSION = 1;
const MAX_HTML_BYTES = 5_000_000;
const HEALTH_TIMEOUT_MS = 20_000;
/** The first start downloads the models, so this is long. The reader can close the panel at any time. */
const PATIENCE_MS = 15 * 60_000;
const RETRY_MS = 1000;
const MAX_RETRY_MS = 10_000;

const utf8 = new TextEncoder();

export class ServerFailure extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.code);
    this.failure = failure;
  }
}

/**
 * Waits for a server that is loading or busy; throws ServerFailure for anything else.
 * @param {CapturedPage & {sensitivity?: Sensitivity}} request
 * @param {AbortSignal} abandoned
 * @param {(stage: Stage) => void} onStage
 * @returns {Promise<Report>}
 */
export async function analyze(request, abandoned, onStage) {
  if (utf8.encode(request.html).length > MAX_HTML_BYTES) throw new ServerFailure({ code: "too_large" });
  const signal = AbortSignal.any([abandoned, AbortSignal.timeout(PATIENCE_MS)]);
  for (;;) {
    // Checked before every attempt, because the port can change hands while we wait.
    const config = await readConfig();
    if ((await verifiedState(config, signal)) === "loading") {
      onStage("loading");
      await sleep(RETRY_MS);
      continue;
    }
    onStage("analyzing");
    const { response, body } = await call(config, "/v1/analyze", {
      method: "POST",
      headers: { Authorization: `Bearer ${config.token}`, "Content-Type": "application/json" },
      body: JSON.stringify(request),
      signal,
    });
    if (response.ok && Array.isArray(body?.sentences)) return body;
    if (response.status !== 503) throw new ServerFailure(refusal(response.status, body?.error?.message, config));
    onStage("busy");
    await sleep(Math.min(Number(response.headers.get("Retry-After")) * 1000 || RETRY_MS, MAX_RETRY_MS));
  }
}

/**
 * Read afresh each time, so that `prism-local extension` takes effect without reloading the extension.
 * @returns {Promise<Config>}
 */
async function readConfig() {
  const config = await fetch(chrome.runtime.getURL("config.json"), { cache: "no-store" })
    .then((response) => response.json())
    .catch(() => null);
  if (!Number.isInteger(config?.port) || typeof config.token !== "string" || !config.token) {
    throw new ServerFailure({ code: "not_configured" });
  }
  return config;
}

/**
 * Any program can listen on the port, so the server must prove that it has the token before we send it anything.
 * @param {Config} config
 * @param {AbortSignal} signal
 * @returns {Promise<"loading" | "ready">}
 */
async function verifiedState(config, signal) {
  const { port, token } = config;
  const nonce = hex(crypto.getRandomValues(new Uint8Array(16)));
  const { body } = await call(config, `/v1/health?nonce=${nonce}`, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(HEALTH_TIMEOUT_MS)]),
  });
  if (body?.service !== "prism-local") throw new ServerFailure({ code: "other_program", port });
  if (body.api !== API_VERSION) throw new ServerFailure({ code: "wrong_version", port });
  const key = await crypto.subtle.importKey("raw", utf8.encode(token), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const proof = await crypto.subtle.sign("HMAC", key, utf8.encode(`prism-local:${port}:${nonce}`));
  if (body.proof !== hex(new Uint8Array(proof))) throw new ServerFailure({ code: "wrong_token", port });
  return body.state;
}

/**
 * @param {Config} config
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<{response: Response, body: any}>} `body` is null unless the answer is JSON.
 */
async function call({ port }, path, options) {
  try {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      ...options,
      cache: "no-store",
      credentials: "omit",
      redirect: "manual",
    });
    return { response, body: await response.json().catch(() => null) };
  } catch {
    throw new ServerFailure({ code: options.signal?.aborted ? "no_answer" : "server_stopped", port });
  }
}

/**
 * @param {number} status
 * @param {string | undefined} message
 * @param {Config} config
 * @returns {Failure}
 */
function refusal(status, message, { port }) {
  if (status === 401) return { code: "wrong_token", port };
  if (status === 413) return { code: "too_large", detail: message };
  return { code: "server_error", detail: message ?? `The server's answer (HTTP ${status}) was not a report.` };
}

/** @param {Uint8Array} bytes */
function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {number} ms */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
