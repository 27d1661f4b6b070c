// The sites whose articles are analysed without a click. Each needs both the reader's choice and the browser's
// permission: a permission alone may have been given for another purpose, as that for 127.0.0.1 is.

export const EVERY_SITE = "*";
const EVERY_PATTERN = "*://*/*";
const SERVER = "http://127.0.0.1/*";
/**
 * Permissions that are never given back. With the one for every site, Chromium takes away each narrower one too, and
 * the server's cannot be had again without a prompt.
 */
const KEPT = chrome.runtime.getURL("").startsWith("moz-") ? [SERVER] : [SERVER, EVERY_PATTERN];

/** An IP address, or a name without a dot. */
const UNNAMED = /^[\d.]+$|^[^.]+$/;
/** The endings that are reserved for private networks, or in common use there. */
const PRIVATE_ENDING = /\.(local|localhost|localdomain|internal|intranet|private|corp|home|home\.arpa|lan)$/;

/**
 * @param {string | undefined} url
 * @returns {string | null} A web page's host. With "www." or without, it is the same site.
 */
export function siteOf(url) {
  const address = URL.parse(url ?? "");
  return address && /^https?:$/.test(address.protocol) ? address.hostname.replace(/^www\.(?=.*\..)|\.$/g, "") : null;
}

/** @returns {Promise<{chosen: string[], excluded: string[]}>} `excluded` are the exceptions to EVERY_SITE. */
export async function readSites() {
  const { patterns, excluded } = await stored();
  return { chosen: [...new Set(patterns.map(siteIn))], excluded };
}

/**
 * @param {string | undefined} url
 * @returns {Promise<boolean>}
 */
export async function isAutomatic(url) {
  const [site, { chosen, excluded }] = [siteOf(url), await readSites()];
  if (!site) return false;
  if (!chosen.includes(site) && !(chosen.includes(EVERY_SITE) && isAmongAll(site, excluded))) return false;
  const { protocol, hostname } = new URL(url ?? "");
  return chrome.permissions.contains({ origins: [`${protocol}//${hostname}/*`] });
}

/**
 * Must be called straight from the reader's gesture, or the browser will not ask.
 * @param {string} site
 * @param {boolean} on
 * @returns {Promise<boolean>} Whether it is now on.
 */
export async function setChosen(site, on) {
  const origins = patternsOf(site);
  const granted = on && (await chrome.permissions.request({ origins }));
  const { patterns, excluded } = await stored();
  const others = patterns.filter((pattern) => siteIn(pattern) !== site);
  await chrome.storage.local.set({
    sites: granted ? [...others, ...origins] : others,
    excluded: excluded.filter((each) => !granted || each !== site),
  });
  const returned = patterns.filter((pattern) => siteIn(pattern) === site && !KEPT.includes(pattern));
  if (!on && returned.length) await chrome.permissions.remove({ origins: returned }).catch(console.debug);
  return granted;
}

/**
 * @param {string} site It stands for its subdomains too, other than those that are chosen by name.
 * @param {boolean} on
 */
export async function setExcluded(site, on) {
  if (on) await setChosen(site, false);
  const others = (await stored()).excluded.filter((each) => each !== site);
  await chrome.storage.local.set({ excluded: on ? [...others, site] : others });
}

/**
 * Makes one site need a click, whichever choice had spared it that.
 * @param {string} site
 */
export async function switchOff(site) {
  const { chosen, excluded } = await readSites();
  await (chosen.includes(EVERY_SITE) && isAmongAll(site, excluded) ? setExcluded(site, true) : setChosen(site, false));
}

/**
 * Whether "On all articles" takes a site in. What is on a private network is not published.
 * @param {string} site
 * @param {string[]} excluded
 */
function isAmongAll(site, excluded) {
  return !UNNAMED.test(site) && !PRIVATE_ENDING.test(site) && !excluded.some((each) => `.${site}`.endsWith(`.${each}`));
}

/** A choice is stored as its match patterns, and lapses when the browser withdraws them. */
async function stored() {
  /** @type {{sites?: string[], excluded?: string[]}} */
  const { sites = [], excluded = [] } = await chrome.storage.local.get(["sites", "excluded"]);
  const granted = await Promise.all(sites.map((pattern) => chrome.permissions.contains({ origins: [pattern] })));
  return { patterns: sites.filter((_, i) => granted[i]), excluded };
}

/** @param {string} site */
function patternsOf(site) {
  if (site === EVERY_SITE) return [EVERY_PATTERN];
  if (site === "127.0.0.1") return [SERVER];
  return (UNNAMED.test(site) ? [site] : [site, `www.${site}`]).map((host) => `*://${host}/*`);
}

/** @param {string} pattern */
function siteIn(pattern) {
  return pattern === EVERY_PATTERN ? EVERY_SITE : String(siteOf(pattern.replace(/^\*/, "http")));
}
