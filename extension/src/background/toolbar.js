// Starts our scripts in a tab, and shows their state on the toolbar icon.

import { isAutomatic, siteOf } from "../sites.js";
import { panelSheet } from "./styles.js";

/** @import {Badge, Command, Trigger} from "../protocol.js" */

/** Classic scripts that share one scope, in order of dependence. */
const CONTENT_SCRIPTS = `pace reading fold opening capture align locate paint wording elements settings link watch
  headlines stories sources published correction card topics voices sentences waiting library room panel view analysis main`
  .split(/\s+/)
  .map((name) => `/src/content/${name}.js`);

const BADGE_COLOR = "#4a5060";

/**
 * @param {chrome.tabs.Tab} tab
 * @param {Trigger} trigger
 * @param {string} [selection]
 */
export function deliver(tab, trigger, selection) {
  const tabId = tab.id;
  if (tabId === undefined) return;
  const deliverNow = async () => {
    const panelCss = await panelSheet();
    const always = siteOf(tab.url) && !tab.incognito ? await isAutomatic(tab.url) : null;
    /** @type {Command} */
    const command = { trigger, selection, panelCss, always };
    const send = () => chrome.tabs.sendMessage(tabId, command, { frameId: 0 });
    const readable = await send()
      .catch(() => inject(tabId).then(send))
      .catch(() => false);
    if (!readable && trigger !== "automatic") await explainUnavailable(tabId);
  };
  // One at a time, or a second would inject the scripts again under a running analysis. A double click counts once.
  // This rejects when the tab has closed or its window has lost the focus, and then there is nobody to tell.
  navigator.locks
    .request(`${trigger}-${tabId}`, { ifAvailable: trigger === "icon" }, (lock) => {
      return lock && navigator.locks.request(`tab-${tabId}`, deliverNow);
    })
    .catch(console.debug);
}

/** @param {number} tabId */
async function inject(tabId) {
  // Without injectImmediately, one stalled advertisement would keep the click unanswered.
  await chrome.scripting.executeScript({ target: { tabId }, files: CONTENT_SCRIPTS, injectImmediately: true });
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
