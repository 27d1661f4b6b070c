// The settings page: marks and sites here, the server in connection.js.

import { automaticSites, EVERY_SITE, setAutomatic, siteOf } from "../sites.js";
import { setUpConnection } from "./connection.js";
import { byId, choice } from "./fields.js";

/**
 * A site that was switched off stays listed until the page is closed, so that a slip can be undone.
 * @type {Map<string, HTMLInputElement>}
 */
const switches = new Map([[EVERY_SITE, byId("everywhere")]]);

async function showMarks() {
  const { sensitivity, hiddenTypes } = await Settings.read();
  for (const [value, notice] of Object.entries(Wording.SENSITIVITIES)) {
    const choose = () => Settings.write({ sensitivity: /** @type {typeof sensitivity} */ (value) });
    byId("sensitivity").append(choice("radio", notice, value === sensitivity, choose));
  }
  const hidden = new Set(hiddenTypes);
  for (const [type, notice] of Object.entries(Wording.TYPES)) {
    const label = choice("checkbox", notice, !hidden.has(type), ({ checked }) => {
      hidden[checked ? "delete" : "add"](type);
      Settings.write({ hiddenTypes: [...hidden] });
    });
    byId("types").append(label);
  }
  const keys = Object.fromEntries((await chrome.commands.getAll()).map(({ name, shortcut }) => [name, shortcut]));
  byId("shortcuts").textContent =
    `Shortcut to analyse: ${keys._execute_action || "none"}. To hide or show the marks: ` +
    `${keys["toggle-marks"] || "none"}. Change them on the browser’s extensions page.`;
}

/** @param {string | null} [offered] A site to list though it is off, for the reader to switch on. */
async function showSites(offered) {
  const sites = await automaticSites();
  for (const site of offered ? [...sites, offered] : sites) {
    if (switches.has(site)) continue;
    const title = `Always on ${URL.parse(site)?.hostname}`;
    const notice = { title, body: site === offered ? "Tick this, and the browser will ask for its permission." : "" };
    const label = choice("checkbox", notice, false, ({ checked }) => switchSite(site, checked));
    byId("sites").append(Elements.make("li", {}, label));
    switches.set(site, /** @type {HTMLInputElement} */ (label.control));
  }
  for (const [site, input] of switches) input.checked = sites.includes(site);
  if (offered) switches.get(offered)?.focus();
}

/**
 * @param {string} site
 * @param {boolean} on
 */
function switchSite(site, on) {
  setAutomatic(site, on).finally(() => showSites());
}

byId("everywhere").addEventListener("change", () => switchSite(EVERY_SITE, byId("everywhere").checked));
chrome.storage.onChanged.addListener(({ sites }) => sites && showSites());
setUpConnection();
await showMarks();
await showSites(siteOf(new URLSearchParams(location.hash.slice(1)).get("site") ?? ""));
