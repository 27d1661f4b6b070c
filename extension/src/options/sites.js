// The settings for marks without a click: every site, single sites, and the exceptions.

import { EVERY_SITE, readSites, setChosen, setExcluded, siteOf } from "../sites.js";
import { byId, choice } from "./fields.js";

/**
 * A site that was switched off stays listed until the page is closed, so that a slip can be undone.
 * @type {Record<"chosen" | "excluded", Map<string, HTMLInputElement>>}
 */
const switches = { chosen: new Map([[EVERY_SITE, byId("everywhere")]]), excluded: new Map() };

export async function setUpSites() {
  byId("everywhere").addEventListener("change", () => choose(EVERY_SITE, byId("everywhere").checked));
  byId("exclude").addEventListener("submit", (event) => {
    event.preventDefault();
    excludeTyped();
  });
  byId("site").addEventListener("input", () => byId("site").setCustomValidity(""));
  chrome.storage.onChanged.addListener(({ sites, excluded }) => (sites || excluded) && show());
  chrome.permissions.onRemoved.addListener(show);
  await show();
  offer(typedSite(new URLSearchParams(location.hash.slice(1)).get("site") ?? ""));
}

async function show() {
  const sites = await readSites();
  for (const site of sites.chosen) list("chosen", site);
  for (const site of sites.excluded) list("excluded", site);
  for (const kind of /** @type {const} */ (["chosen", "excluded"])) {
    for (const [site, input] of switches[kind]) input.checked = sites[kind].includes(site);
  }
}

/**
 * @param {keyof switches} kind
 * @param {string} site
 */
function list(kind, site) {
  if (switches[kind].has(site)) return;
  const title = `${kind === "chosen" ? "Always" : "Never"} on ${site}`;
  const label = choice("checkbox", { title, body: "" }, false, ({ checked }) =>
    kind === "chosen" ? choose(site, checked) : setExcluded(site, checked),
  );
  byId(kind).append(Elements.make("li", {}, label));
  switches[kind].set(site, /** @type {HTMLInputElement} */ (label.control));
}

/** @param {string | null} site One that the panel could not ask the browser for. */
function offer(site) {
  if (!site) return;
  list("chosen", site);
  const input = switches.chosen.get(site);
  const hint = Elements.make("span", { class: "muted" }, "Tick this, and the browser will ask for its permission.");
  if (input?.checked === false) input.parentElement?.append(hint);
  input?.addEventListener("change", () => hint.remove());
  input?.focus();
}

/**
 * @param {string} site
 * @param {boolean} on
 */
function choose(site, on) {
  setChosen(site, on).finally(show);
}

function excludeTyped() {
  const field = byId("site");
  const site = typedSite(field.value);
  field.setCustomValidity(site ? "" : "Enter a site’s name or address, such as example.com.");
  if (!field.reportValidity() || !site) return;
  field.value = "";
  setExcluded(site, true);
}

/** @param {string} typed A host, or the address of any page on it. */
function typedSite(typed) {
  const site = siteOf(`http://${typed.trim().replace(/^(https?:\/\/)?(\*?\.)?/i, "")}`);
  return site && /^[\w.:[\]-]+$/.test(site) ? site : null;
}
