// The toolbar icon: what a click does, and the badge.

/** @import {Badge, Toggle} from "../protocol.js" */

/** Classic scripts that share one scope, in order of dependence. */
const CONTENT_SCRIPTS = [
  "reading",
  "capture",
  "fold",
  "align",
  "locate",
  "paint",
  "wording",
  "elements",
  "card",
  "results",
  "panel",
  "watch",
  "main",
].map((name) => `/src/content/${name}.js`);

const BADGE_COLOR = "#4a5060";

/**
 * Tabs whose click is still being delivered. A second click would inject the scripts again, under a running analysis.
 * @type {Set<number>}
 */
const clicked = new Set();

/** @param {number} tabId */
export async function toggle(tabId) {
  if (clicked.has(tabId)) return;
  clicked.add(tabId);
  await deliverClick(tabId).finally(() => clicked.delete(tabId));
}

/** @param {number} tabId */
async function deliverClick(tabId) {
  const panelCss = await (await fetch(chrome.runtime.getURL("src/content/panel.css"))).text();
  /** @type {Toggle} */
  const message = { kind: "toggle", panelCss };
  const send = () => chrome.tabs.sendMessage(tabId, message, { frameId: 0 });
  const shown = await send()
    .catch(() => inject(tabId).then(send))
    .catch(() => false);
  if (!shown) await explainUnavailable(tabId);
}

/** @param {number} tabId */
async function inject(tabId) {
  const target = { tabId };
  await chrome.scripting.insertCSS({ target, files: ["/src/content/marks.css"] });
  // Without injectImmediately, one stalled advertisement would keep the click unanswered.
  await chrome.scripting.executeScript({ target, files: CONTENT_SCRIPTS, injectImmediately: true });
}

/**
 * We cannot draw in the page, so a popup says why. It is set for this click only: while a tab has a popup, the
 * browser does not report clicks.
 * @param {number} tabId
 */
async function explainUnavailable(tabId) {
  await showBadge(tabId, { text: "!", title: "prism-local cannot read this page" });
  await chrome.action.setPopup({ tabId, popup: "/src/popup/unavailable.html" });
  try {
    await chrome.action.openPopup();
  } finally {
    await chrome.action.setPopup({ tabId, popup: "" });
  }
}

/**
 * @param {number} tabId
 * @param {Pick<Badge, "text" | "title">} badge An empty title restores the manifest's.
 */
export async function showBadge(tabId, { text, title }) {
  await Promise.all([
    chrome.action.setBadgeBackgroundColor({ tabId, color: BADGE_COLOR }),
    chrome.action.setBadgeText({ tabId, text }),
    chrome.action.setTitle({ tabId, title: title || chrome.runtime.getManifest().action.default_title }),
  ]);
}
