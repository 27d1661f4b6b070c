// The page for feeds: the starter set, OPML, syncing, and how long articles are kept.

import { request } from "./api.js";
import { byId, counted, element } from "./elements.js";
import { openPage, say, sayFailure } from "./shell.js";

/**
 * @typedef {{url: string, outlet: string | null, rating: {side: string, label: string} | null}} Outlet
 * @typedef {Outlet & {host: string}} Offer
 * @typedef {object} Syncing
 * @property {string | null} synced_at
 * @property {string | null} problem
 * @property {boolean} gone
 * @property {number} articles
 * @property {string | null} latest
 * @typedef {Outlet & Syncing} Feed
 * @typedef {object} Overview
 * @property {Feed[]} feeds
 * @property {Offer[]} starter
 * @property {{running: boolean, waiting: string[], added: number, problem: string | null}} sync
 * @property {boolean} background
 * @property {number | null} keep_days
 */

const POLL_MS = 1000;
const MAX_FILE_BYTES = 5 * 1024 * 1024;
const KEEP_DAYS = [7, 30, 90, 365];
const TIME_STYLE = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });
const SIDES = { left: "Left", center: "Center", right: "Right", unrated: "Unrated" };

const backgroundSwitch = /** @type {HTMLInputElement} */ (byId("background"));
const keepMenu = /** @type {HTMLSelectElement} */ (byId("keep"));
const fileInput = /** @type {HTMLInputElement} */ (byId("file"));
/** @type {Overview | undefined} */
let shown;
let poll = 0;

on("follow-starter", "click", async () => void (await call("POST", "/starter")));
on("sync", "click", async () => void (await call(shown?.sync.running ? "DELETE" : "POST", "/sync")));
on("import", "click", async () => fileInput.click());
on("file", "change", importFile);
on("export", "click", exportFile);
on("background", "change", switchBackground);
on("keep", "change", changeKeeping);
openPage(refresh);

/**
 * @param {string} id
 * @param {string} type
 * @param {() => Promise<void>} action
 */
function on(id, type, action) {
  byId(id).addEventListener(type, () => attempt(action));
}

/** @param {() => Promise<void>} action One that fails or is declined leaves the controls as they were. */
function attempt(action) {
  say("");
  action().catch(sayFailure).finally(showSettings);
}

async function refresh() {
  await call("GET", "");
}

/**
 * Draws the overview that each route replies with.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
async function call(method, path, body) {
  const reply = await request(method, `/v1/library/feeds${path}`, body, { onWait: say });
  draw(reply);
  return reply;
}

/** @param {Overview} now */
function draw(now) {
  const before = shown;
  shown = now;
  byId("feeds").hidden = false;
  if (!before) byId("starter").toggleAttribute("open", !now.feeds.length);
  if (before?.background !== now.background || before.keep_days !== now.keep_days) showSettings();
  drawStarter(now.starter);
  drawFollowed(now);
  const { running, waiting, added, problem } = now.sync;
  byId("sync").textContent = running ? "Stop" : "Sync now";
  for (const id of ["sync", "export"]) byId(id).toggleAttribute("disabled", !now.feeds.length);
  if (running) {
    const progress = waiting.length ? `Syncing: ${counted(waiting.length, "feed")} to go…` : "Stopping…";
    if (!before?.sync.running || before.sync.waiting.length !== waiting.length) say(progress);
  } else if (before?.sync.running || (problem && problem !== before?.sync.problem)) {
    say(problem ?? `Added ${counted(added)}.${failures(now.feeds)}`);
  }
  clearTimeout(poll);
  if (running) poll = window.setTimeout(() => refresh().catch(sayFailure), POLL_MS);
}

function showSettings() {
  if (!shown) return;
  backgroundSwitch.checked = shown.background;
  const days = [...new Set([...KEEP_DAYS, shown.keep_days ?? KEEP_DAYS[0]])].sort((first, second) => first - second);
  const limited = days.map((count) => new Option(`for ${counted(count, "day")}`, String(count)));
  keepMenu.replaceChildren(new Option("until I delete them", ""), ...limited);
  keepMenu.value = String(shown.keep_days ?? "");
}

/** @param {Offer[]} offers */
function drawStarter(offers) {
  if (!offers.length && byId("starter").contains(document.activeElement)) byId("followed-heading").focus();
  byId("starter").hidden = !offers.length;
  byId("follow-starter").textContent = `Follow and fetch ${counted(offers.length, "feed")}`;
  const columns = Object.entries(SIDES).flatMap(([side, heading]) => {
    const items = offers.filter((offer) => sideOf(offer) === side).map(offered);
    return items.length ? [element("div", "", element("h3", "", heading), element("ul", "", ...items))] : [];
  });
  byId("sides").replaceChildren(...columns);
}

/** @param {Offer} offer */
function offered(offer) {
  const facts = [offer.host, leanOf(offer)].map((fact) => element("p", "facts", fact));
  return element("li", "", offer.outlet ?? "", ...facts);
}

/** @param {Overview} now A row that has not changed stays, and so keeps the focus. */
function drawFollowed({ feeds, sync }) {
  const balance = Object.keys(SIDES).flatMap((side) => {
    const count = feeds.filter((feed) => sideOf(feed) === side).length;
    return count || side !== "unrated" ? [`${count} ${side}`] : [];
  });
  byId("summary").textContent = feeds.length
    ? `${counted(feeds.length, "feed")}: ${balance.join(", ")}.${failures(feeds)}`
    : "You follow no feed. Take the set above, or import the list from your feed reader.";
  const list = byId("followed");
  const rows = Array.from(list.querySelectorAll("li"));
  for (const [at, feed] of feeds.entries()) {
    const isSyncing = feed.url === sync.waiting[0];
    const state = JSON.stringify([feed, isSyncing]);
    if (rows[at]?.dataset.state === state) continue;
    const changed = row(feed, isSyncing);
    changed.dataset.state = state;
    if (rows[at]) rows[at].replaceWith(changed);
    else list.append(changed);
  }
  for (const spare of rows.slice(feeds.length)) spare.remove();
}

/**
 * @param {Feed} feed
 * @param {boolean} isSyncing
 */
function row(feed, isSyncing) {
  const name = feed.outlet ?? feed.url;
  const when = feed.synced_at && new Date(feed.synced_at).toLocaleString(undefined, TIME_STYLE);
  const synced = isSyncing ? "syncing…" : when ? `synced ${when}` : feed.articles ? "synced in part" : "never synced";
  const facts = [feed.url, counted(feed.articles), feed.latest && `the latest of ${feed.latest}`, synced];
  const about = element(
    "div",
    "",
    element("p", "", element("b", "", name), ` · ${leanOf(feed)}`),
    element("p", "facts", facts.filter(Boolean).join(" · ")),
  );
  if (hasFailed(feed)) about.append(element("p", "problem", `Failed: ${feed.problem ?? "It is gone for good."}`));
  const button = Object.assign(element("button", "", "Remove"), { ariaLabel: `Remove ${feed.url}` });
  button.addEventListener("click", () => attempt(() => remove(feed.url, name)));
  return element("li", "", about, button);
}

/** @param {Outlet} feed */
function sideOf(feed) {
  return feed.rating?.side ?? "unrated";
}

/** @param {Outlet} feed */
function leanOf(feed) {
  return feed.rating?.label ?? "unrated";
}

/** @param {Feed} feed */
function hasFailed(feed) {
  return feed.gone || feed.problem !== null;
}

/** @param {Feed[]} feeds */
function failures(feeds) {
  const count = feeds.filter(hasFailed).length;
  return count ? ` ${counted(count, "feed")} failed.` : "";
}

/**
 * @param {string} url
 * @param {string} name
 */
async function remove(url, name) {
  if (!confirm(`Stop following ${name}? Its articles stay.`)) return;
  await call("DELETE", "", { url });
  byId("followed-heading").focus({ preventScroll: true });
  say(`You no longer follow ${name}.`);
}

async function importFile() {
  const file = fileInput.files?.[0];
  fileInput.value = ""; // So that the same file can be chosen again.
  if (!file) return;
  if (file.size > MAX_FILE_BYTES) throw new Error("The file is above the limit of 5 MB for a list of feeds.");
  // As bytes: only the server reads the encoding that the file declares.
  const opml = btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
  const { added, known, problems } = await call("POST", "/opml", { opml });
  const more = problems.length > 1 ? `(${counted(problems.length - 1, "more problem")}.)` : "";
  const advice = added ? "“Sync now” contacts the sites listed below." : "";
  const counts = `Following ${counted(added, "more feed")}${known ? `; ${known} already followed` : ""}.`;
  say([counts, advice, problems[0], more].filter(Boolean).join(" "));
}

async function exportFile() {
  const { opml } = await request("GET", "/v1/library/feeds/opml");
  const href = URL.createObjectURL(new Blob([opml], { type: "text/x-opml" }));
  Object.assign(element("a", ""), { href, download: "prism-feeds.opml" }).click();
  URL.revokeObjectURL(href);
}

async function switchBackground() {
  const { background, sync } = await call("PUT", "/background", { on: backgroundSwitch.checked });
  if (!sync.running) say(`Background sync is ${background ? "on" : "off"}.`);
}

async function changeKeeping() {
  const days = Number(keepMenu.value) || null;
  const old = (await request("PUT", "/v1/library/feeds/keep", { days, dry_run: true })).dropped;
  if (old && !confirm(`This deletes ${counted(old)} now, and cannot be undone. Go on?`)) return;
  const { dropped } = await call("PUT", "/keep", { days });
  const kept = `Feeds’ articles are kept ${days ? `for ${counted(days, "day")}` : "until you delete them"}.`;
  say(dropped ? `${kept} Dropped ${counted(dropped)}.` : kept);
}
