// Makes a request with the token, and waits for a server that is loading, busy or restarting.

import { readCredentials } from "./credentials.js";
import { exchange, failureOf, refusal, ServerFailure, sleep, verifiedState } from "./transport.js";

/** @import {OnStage, Progress, Stage} from "../protocol.js" */

/** It begins anew whenever the server gets further with its models. The reader can close the panel at any time. */
const PATIENCE_MS = 15 * 60_000;
/** For a server that vanishes in the middle of a request. */
const MAX_RESTART_TRIES = 20;
const RETRY_MS = 1000;
const MAX_RETRY_MS = 60_000;

/**
 * Throws ServerFailure. Requests in one lane wait for each other: a browser opens six connections to a server, and
 * with twenty tabs a health check would time out in its queue.
 * @param {string} method
 * @param {string} path
 * @param {{body?: unknown, lane?: string, signal?: AbortSignal, onStage?: OnStage}} options
 * @returns {Promise<any>}
 */
export async function request(method, path, { body, lane = "other", signal: abandoned, onStage } = {}) {
  const patience = () => AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(abandoned ? [abandoned] : [])]);
  let [signal, hasAnswered, restartTries, reached] = [patience(), false, 0, ""];

  /** @returns {Promise<{answer: unknown} | {stage: Stage, progress?: Progress, waitMs: number}>} */
  async function attempt() {
    // Checked before every attempt, because the port can change hands while we wait.
    const credentials = await requiredCredentials();
    const { state, progress } = await verifiedState(credentials, signal);
    hasAnswered = true;
    if (state === "ready") onStage?.("analyzing");
    // Only some routes need the models, and the server knows which. A page is too large to send just to ask.
    if (state === "loading" && path === "/v1/analyze") return { stage: "loading", progress, waitMs: RETRY_MS };
    const { port, token } = credentials;
    const { response, answer } = await exchange(port, method, path, { body, token, signal });
    if (response.ok && answer?.constructor === Object) return { answer };
    if (response.status !== 503) throw refusal(response.status, answer, credentials);
    const waitMs = Math.min(Number(response.headers.get("Retry-After")) * 1000 || RETRY_MS, MAX_RETRY_MS);
    return { stage: answer?.error?.code === "loading" ? "loading" : "busy", progress: answer?.progress, waitMs };
  }

  for (;;) {
    const outcome = await navigator.locks.request(lane, attempt).catch((error) => {
      if (failureOf(error).code !== "server_stopped" || !hasAnswered || ++restartTries > MAX_RESTART_TRIES) throw error;
      return { stage: /** @type {Stage} */ ("restarting"), progress: undefined, waitMs: RETRY_MS };
    });
    if ("answer" in outcome) return outcome.answer;
    const { stage, progress } = outcome;
    if (progress && JSON.stringify(progress) !== reached) [signal, reached] = [patience(), JSON.stringify(progress)];
    onStage?.(stage, progress);
    await sleep(outcome.waitMs);
  }
}

/**
 * The address of one of the server's own pages, signed in.
 * @param {string} path
 */
export async function signedInAddress(path) {
  const credentials = await requiredCredentials();
  await verifiedState(credentials, AbortSignal.timeout(PATIENCE_MS));
  return `http://127.0.0.1:${credentials.port}${path}#token=${credentials.token}`;
}

async function requiredCredentials() {
  const credentials = await readCredentials();
  if (!credentials) throw new ServerFailure({ code: "not_paired" });
  return credentials;
}
