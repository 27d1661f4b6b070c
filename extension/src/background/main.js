// Connects the browser's events to the pages and the server. It keeps no state, as it may be stopped at any time.

import { readCredentials } from "../server/credentials.js";
import { automaticSites, EVERY_SITE, setAutomatic, siteOf } from "../sites.js";
import { answer } from "./requests.js";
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
  const site = siteOf(tab?.url);
  // This rejects when the tab has closed, and then there is nobody to tell.
  if (note.kind === "badge" && tab?.id !== undefined) showBadge(tab.id, note).catch(console.debug);
  if (note.kind === "settings") chrome.runtime.openOptionsPage();
  if (note.kind !== "always" || !site) return false;
  setAutomatic(site, note.on).then(respond, () => {
    // Firefox asks for a permission only from one of the extension's own pages.
    chrome.tabs.create({ url: `/src/options/options.html#${new URLSearchParams({ site })}` });
    respond(false);
  });
  return true;
});

chrome.runtime.onConnect.addListener((port) => {
  port.onMessage.addListener((/** @type {ServerRequest} */ message) => answer(message, port));
});
