// Passes a page's requests to the server. A page names a kind, never a route.

import { request } from "../server/client.js";
import { failureOf, ServerFailure, utf8 } from "../server/transport.js";

/** @import {OnStage, Reply, ServerRequest} from "../protocol.js" */

/** Browsers stop a background script that calls no extension API for 30 s, even while it awaits a fetch. */
const KEEP_ALIVE_MS = 10_000;
const MAX_HTML_BYTES = 5_000_000;
/** The second lets other tabs pass a huge article. */
const SENTENCE_LANES = 2;

let sentenceRequests = 0;

/**
 * @param {ServerRequest} message
 * @param {chrome.runtime.Port} port
 */
export async function answer(message, port) {
  const abandoned = new AbortController();
  port.onDisconnect.addListener(() => abandoned.abort(chrome.runtime.lastError));
  /** @param {Reply} reply */
  const send = (reply) => abandoned.signal.aborted || port.postMessage(reply);
  const keepAlive = setInterval(() => chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
  try {
    /** @type {OnStage} */
    const onStage = (stage, progress) => void send({ kind: "progress", stage, progress });
    send({ kind: "answer", body: await route(message, port.sender?.tab, { signal: abandoned.signal, onStage }) });
  } catch (error) {
    send({ kind: "failure", failure: failureOf(error) });
  } finally {
    clearInterval(keepAlive);
  }
}

/**
 * @param {ServerRequest} message
 * @param {chrome.tabs.Tab | undefined} tab
 * @param {{signal: AbortSignal, onStage: OnStage}} waiting
 */
function route({ kind, body }, tab, waiting) {
  switch (kind) {
    case "sentences": {
      if (utf8.encode(String(body.html)).length > MAX_HTML_BYTES) throw new ServerFailure({ code: "too_large" });
      const lane = `sentences-${sentenceRequests++ % SENTENCE_LANES}`;
      return request("POST", "/v1/analyze", { ...waiting, lane, body: { ...body, stance: false } });
    }
    case "stance":
      return request("POST", "/v1/analyze", { ...waiting, lane: "stance", body });
    case "correct":
      return request("POST", "/v1/corrections", { ...waiting, lane: "corrections", body });
    case "recall":
      return request("POST", "/v1/corrections/lookup", { ...waiting, lane: "corrections", body });
    case "retract":
      return request("DELETE", `/v1/corrections/${encodeURIComponent(String(body.id))}`, { ...waiting, lane: "corrections" });
    case "save":
      return request("POST", "/v1/library/articles", { ...waiting, body });
    case "perspectives":
      return request("POST", "/v1/library/perspectives", { ...waiting, lane: "perspectives", body });
    case "history":
      return tab?.incognito === false ? request("POST", "/v1/library/history", { ...waiting, lane: "stance", body }) : {};
  }
}
