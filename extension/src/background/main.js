// Connects the browser's events to the pages and the server. It keeps no state, as it may be stopped at any time.

import { readCredentials } from "../server/credentials.js";
import { automaticSites, EVERY_SITE, setAutomatic, siteOf } from "../sites.js";
import { answer } from "./requests.js";
import { deliver, showBadge, styleMarks } from "./toolbar.js";

/** @import {Note, ServerRequest} from "../protocol.js" */

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: "selection", title: "Analyse the selection", contexts: ["selection"] });
  if (reason === "install" && !(await readCredentials())) await chrome.runtime.openOptionsPage();
});

chrome.action.onClicked.addListener((tab) => deliver(tab, "icon"));
chrome.commands.onCommand.addListener((_, tab) => tab && deliver(tab, "shortcut"));
chrome.contextMenus.onClicked.addListener(({ selectionText }, tab) => tab && deliver(tab, "selection", selectionText));

// This also reports a navigation without a reload. The address is withheld for a site that we have no permission for.
chrome.tabs.onUpdated.addListener(async (_, { status, url }, tab) => {
  const site = siteOf(tab.url);
  if (!site || tab.incognito || !(url || status === "complete")) return;
  const sites = await automaticSites();
  if (!sites.includes(site) && !sites.includes(EVERY_SITE)) return;
  const isServersPage = tab.url?.startsWith(`http://127.0.0.1:${(await readCredentials())?.port}/`);
  if (!isServersPage) deliver(tab, "automatic");
});

chrome.runtime.onMessage.addListener((/** @type {Note} */ note, { tab }, respond) => {
  // This rejects when the tab has closed, and then there is nobody to tell.
  if (tab?.id !== undefined) heed(note, tab.id, siteOf(tab.url)).catch(console.debug).then(respond);
  return tab?.id !== undefined;
});

chrome.runtime.onConnect.addListener((port) => {
  port.onMessage.addListener((/** @type {ServerRequest} */ message) => answer(message, port));
});

/**
 * @param {Note} note
 * @param {number} tabId
 * @param {string | null} site
 */
async function heed(note, tabId, site) {
  if (note.kind === "badge") return showBadge(tabId, note);
  if (note.kind === "style") return styleMarks(tabId, note.selector);
  if (note.kind === "settings") return chrome.runtime.openOptionsPage();
  if (!site) return false;
  return setAutomatic(site, note.on).catch(async () => {
    // Firefox asks for a permission only from one of the extension's own pages.
    await chrome.tabs.create({ url: `/src/options/options.html#${new URLSearchParams({ site })}` });
    return false;
  });
}
