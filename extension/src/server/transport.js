// One exchange with whatever listens on the port, and the checks that it is our server.

/** @import {Failure, Progress} from "../protocol.js" */
/** @import {Credentials} from "./credentials.js" */

const API_VERSION = 1;
const HEALTH_TIMEOUT_MS = 20_000;

export const utf8 = new TextEncoder();

export class ServerFailure extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.code);
    this.failure = failure;
  }
}

/**
 * @param {unknown} error
 * @returns {Failure}
 */
export function failureOf(error) {
  return error instanceof ServerFailure ? error.failure : { code: "interrupted", detail: String(error) };
}

/**
 * @param {number} port
 * @param {string} method
 * @param {string} path
 * @param {{body?: unknown, token?: string, signal: AbortSignal}} options
 * @returns {Promise<{response: Response, answer: any}>} `answer` is null unless it is JSON.
 */
export async function exchange(port, method, path, { body, token, signal }) {
  try {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(body !== undefined && { "Content-Type": "application/json" }),
      },
      body: JSON.stringify(body),
      signal,
      cache: "no-store",
      credentials: "omit",
      redirect: "manual",
    });
    const answer = await response.json().catch((error) => (error.name === "SyntaxError" ? null : Promise.reject(error)));
    return { response, answer };
  } catch {
    throw new ServerFailure({ code: signal.aborted ? "no_answer" : "server_stopped", port });
  }
}

/**
 * What the server says of itself, if it claims to be a prism-local that we can talk to.
 * @param {number} port
 * @param {AbortSignal} signal
 * @returns {Promise<{state: "loading" | "ready", progress?: Progress, proof?: string, nonce: string}>}
 */
export async function health(port, signal) {
  const nonce = randomHex();
  const { answer } = await exchange(port, "GET", `/v1/health?nonce=${nonce}`, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(HEALTH_TIMEOUT_MS)]),
  });
  if (answer?.service !== "prism-local") throw new ServerFailure({ code: "other_program", port });
  if (answer.api !== API_VERSION) throw new ServerFailure({ code: "wrong_version", port });
  return { ...answer, nonce };
}

/**
 * Any program can listen on the port, so the server must prove that it has the token before we send it anything.
 * @param {Credentials} credentials
 * @param {AbortSignal} signal
 */
export async function verifiedState(credentials, signal) {
  const { port, token } = credentials;
  const { state, progress, proof, nonce } = await health(port, signal);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", utf8.encode(token), algorithm, false, ["sign"]);
  const expected = await crypto.subtle.sign("HMAC", key, utf8.encode(`prism-local:${port}:${nonce}`));
  if (proof !== hex(new Uint8Array(expected))) throw refusal(401, null, credentials);
  return { state, progress };
}

/**
 * @param {number} status
 * @param {any} answer
 * @param {{port: number, paired?: boolean}} server
 */
export function refusal(status, answer, { port, paired }) {
  const detail = answer?.error?.message;
  if (status === 401) return new ServerFailure({ code: paired ? "pairing_lost" : "wrong_token", port });
  if (status === 413) return new ServerFailure({ code: "too_large", detail });
  // An older server has the same API version and fewer routes.
  if (answer?.error?.code === "not_found" || status === 405) return new ServerFailure({ code: "wrong_version", port });
  return new ServerFailure({
    code: "server_error",
    detail: detail ?? `The server's answer (HTTP ${status}) was not a report.`,
  });
}

export function randomHex() {
  return hex(crypto.getRandomValues(new Uint8Array(32)));
}

/** @param {Uint8Array} bytes */
export function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
