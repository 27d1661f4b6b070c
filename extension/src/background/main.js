// Connects the browser's events to the pages and the server. It keeps no state, as it may be stopped at any time.

import { signedInAddress } from "../server/client.js";
import { readCredentials } from "../server/credentials.js";
import { isAutomatic, setChosen, siteOf, switchOff } from "../sites.js";
import { answer } from "./requests.js";
import { styleMarks, styleRoom } from "./styles.js";
import { deliver, showBadge } from "./toolbar.js";

/** @import {Note, ServerRequest} from "../protocol.js" */

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: "selection", title: "Analyse the selection", contexts: ["selection"] });
  if (reason === "install" && !(await readCredentials())) await chrome.runtime.openOptionsPage();
});

chrome.action.onClicked.addListener((tab) => deliver(tab, "icon"));
chrome.commands.onCommand.addListener((_, tab) => tab && deliver(tab, "shortcut"));
chrome.contextMenus.onClicked.addListener(({ selectionText }, tab) => tab && deliver(tab, "selection", selectionText));

// This also reports a navigation without a reload, after which a new title is the sign that the page has been drawn.
chrome.tabs.onUpdated.addListener((_, { status, url, title }, tab) => (url || title || status === "complete") && offer(tab));

chrome.runtime.onMessage.addListener((/** @type {Note} */ note, { tab }, respond) => {
  // This rejects when the tab has closed, and then there is nobody to tell.
  if (tab?.id !== undefined) heed(note, tab.id, tab).catch(console.debug).then(respond);
  return tab?.id !== undefined;
});

chrome.runtime.onConnect.addListener((port) => {
  port.onMessage.addListener((/** @type {ServerRequest} */ message) => answer(message, port));
});

/**
 * Lets a page on a site that needs no click see whether it is an article.
 * @param {chrome.tabs.Tab} tab Its address is withheld if we have no permission for the site.
 */
async function offer(tab) {
  if (!tab.incognito && (await isAutomatic(tab.url))) deliver(tab, "automatic");
}

/** @param {string} path It comes through a frame that a page can write to, and the token goes with it. */
async function openReport(path) {
  if (!/^\/compare\?(?:story|articles)=[\d,]+$/.test(path)) return false;
  await chrome.tabs.create({ url: await signedInAddress(path) });
  return true;
}

/**
 * @param {Note} note
 * @param {number} tabId
 * @param {chrome.tabs.Tab} tab
 */
async function heed(note, tabId, tab) {
  if (note.kind === "badge") return showBadge(tabId, note);
  if (note.kind === "style") return styleMarks(tabId, note.selector);
  if (note.kind === "room") return styleRoom(tabId);
  if (note.kind === "settings") return chrome.runtime.openOptionsPage();
  if (note.kind === "report") return openReport(note.path);
  if (note.kind === "replaced") return offer(tab);
  const site = siteOf(tab.url);
  if (!site) return false;
  if (!note.on) return switchOff(site).then(() => false);
  return setChosen(site, true).catch(async () => {
    // Firefox asks for a permission only from one of the extension's own pages.
    await chrome.tabs.create({ url: `/src/options/options.html#${new URLSearchParams({ site })}` });
    return false;
  });
}
