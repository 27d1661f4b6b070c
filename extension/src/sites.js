// The sites that are analysed without a click. Each needs both the reader's choice and the browser's permission: a
// permission alone may have been given for another purpose, as that for 127.0.0.1 is.

export const EVERY_SITE = "*://*/*";
const SERVER = "http://127.0.0.1/*";
/**
 * Permissions that are never given back. With the one for every site, Chromium takes away each narrower one too, and
 * the server's cannot be had again without a prompt.
 */
const KEPT = chrome.runtime.getURL("").startsWith("moz-") ? [SERVER] : [SERVER, EVERY_SITE];

/**
 * @param {string | undefined} url
 * @returns {string | null} A match pattern, for a web page only.
 */
export function siteOf(url) {
  const address = URL.parse(url ?? "");
  return address && /^https?:$/.test(address.protocol) ? `${address.protocol}//${address.hostname}/*` : null;
}

/** @returns {Promise<string[]>} */
export async function automaticSites() {
  /** @type {{sites?: string[]}} */
  const { sites = [] } = await chrome.storage.local.get("sites");
  const granted = await Promise.all(sites.map((site) => chrome.permissions.contains({ origins: [site] })));
  return sites.filter((_, i) => granted[i]);
}

/**
 * Must be called straight from the reader's gesture, or the browser will not ask.
 * @param {string} site
 * @param {boolean} on
 * @returns {Promise<boolean>} Whether it is now on.
 */
export async function setAutomatic(site, on) {
  const granted = on && (await chrome.permissions.request({ origins: [site] }));
  const others = (await automaticSites()).filter((each) => each !== site);
  await chrome.storage.local.set({ sites: granted ? [...others, site] : others });
  if (!on && !KEPT.includes(site)) await chrome.permissions.remove({ origins: [site] }).catch(console.debug);
  return granted;
}
