// Connects the browser's events to the toolbar and the server. It keeps no state, as it may be stopped at any time.

import { analyze, ServerFailure } from "./server.js";
import { showBadge, toggle } from "./toolbar.js";

/** @import {Analyze, Badge, Reply, Sensitivity} from "../protocol.js" */

/** Browsers stop a background script that calls no extension API for 30 s, even while it awaits a fetch. */
const KEEP_ALIVE_MS = 10_000;

// These reject when the tab has closed or its window has lost the focus, and then there is nobody to tell.
chrome.action.onClicked.addListener((tab) => {
  if (tab.id !== undefined) toggle(tab.id).catch(console.debug);
});

chrome.runtime.onMessage.addListener((/** @type {Badge} */ badge, { tab }) => {
  if (tab?.id !== undefined) showBadge(tab.id, badge).catch(console.debug);
});

chrome.runtime.onConnect.addListener((port) => {
  port.onMessage.addListener((/** @type {Analyze} */ request) => answer(request, port));
});

/**
 * @param {Analyze} request
 * @param {chrome.runtime.Port} port
 */
async function answer(request, port) {
  const abandoned = new AbortController();
  port.onDisconnect.addListener(() => abandoned.abort(chrome.runtime.lastError));
  /** @param {Reply} message */
  const reply = (message) => {
    if (!abandoned.signal.aborted) port.postMessage(message);
  };
  const keepAlive = setInterval(() => chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
  try {
    const body = { ...request.page, sensitivity: await rememberedSensitivity(request.sensitivity) };
    const report = await analyze(body, abandoned.signal, (stage) => reply({ kind: "progress", stage }));
    reply({ kind: "report", report });
  } catch (error) {
    if (error instanceof ServerFailure) reply({ kind: "failure", failure: error.failure });
    else reply({ kind: "failure", failure: { code: "interrupted", detail: String(error) } });
  } finally {
    clearInterval(keepAlive);
  }
}

/**
 * @param {Sensitivity | undefined} chosen
 * @returns {Promise<Sensitivity | undefined>} Undefined, which leaves it to the server, until the reader chooses.
 */
async function rememberedSensitivity(chosen) {
  if (chosen) await chrome.storage.local.set({ sensitivity: chosen });
  /** @type {{sensitivity?: Sensitivity}} */
  const { sensitivity } = await chrome.storage.local.get("sensitivity");
  return sensitivity;
}
