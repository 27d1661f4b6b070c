// The library's page: browsing articles, searching, exporting, deleting and the history switch.

import { request } from "./api.js";
import { byId, counted, element } from "./elements.js";
import { drawChart } from "./library.chart.js";
import { attempt, facts, headline } from "./library.parts.js";
import { showStories, showStoriesAfresh } from "./library.stories.js";
import { views } from "./library.views.js";
import { openPage, say } from "./shell.js";

/**
 * @typedef {{source: keyof typeof SOURCES, added_at: string, excerpt: string}} Stored
 * @typedef {import("./library.parts.js").Account & Stored} Article
 */

const SOURCES = { saved: "Saved", history: "Read", feed: "From a feed", import: "Added" };
const EMPTY = "The library is empty. Save an article from the extension, or run “prism-local library add”.";
const EVERYTHING = "Delete every article, feed and correction, and your table of domains? Your topic packs stay.";

const list = byId("articles");
const historySwitch = /** @type {HTMLInputElement} */ (byId("history"));
let searching = new AbortController();
let query = new URLSearchParams();
let found = 0;

byId("search").addEventListener("submit", (event) => event.preventDefault());
on("search", "submit", search);
on("source", "change", search);
on("words", "input", async () => void (valueOf("words") || (await search())));
on("more", "click", () => showArticles(list.children.length));
on("scope", "change", drawChart);
on("history", "change", switchHistory);
on("export", "click", exportAll);
on("delete-history", "click", () => remove("history", "Delete your reading history? Saved and added articles stay."));
on("delete-all", "click", () => remove("everything", EVERYTHING));
openPage(async () => {
  historySwitch.checked = (await request("GET", "/v1/library/settings")).history;
  byId("library").hidden = false;
  await Promise.all([showStories(), relistIfChanged(), drawChart()]);
});

/**
 * @param {string} id
 * @param {string} type
 * @param {() => Promise<void>} action
 */
function on(id, type, action) {
  byId(id).addEventListener(type, () => attempt(action));
}

/** @param {string} id */
function valueOf(id) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id)).value;
}

function search() {
  query = new URLSearchParams({ q: valueOf("words"), source: valueOf("source") });
  return showArticles(0);
}

/** An unchanged list stays, with the texts that the reader has opened. */
async function relistIfChanged() {
  const reply = await request("GET", `/v1/library/articles?${query}`);
  const listed = Array.from(list.children, (row) => row.getAttribute("data-listed"));
  const same = reply.articles.every((/** @type {Article} */ article, at = 0) => JSON.stringify(article) === listed[at]);
  if (same && reply.total === found) showCount(reply);
  else await showArticles(0);
}

/** @param {number} offset How many of the listed articles stay. */
async function showArticles(offset) {
  searching.abort();
  const { signal } = (searching = new AbortController());
  const reply = await request("GET", `/v1/library/articles?${query}&offset=${offset}`, undefined, { signal });
  const items = reply.articles.map(item);
  if (offset) items[0]?.setAttribute("tabindex", "-1");
  else list.replaceChildren();
  list.append(...items);
  if (offset) items[0]?.focus({ preventScroll: true });
  showCount(reply);
}

/** @param {{total: number, library_size: number}} counts */
function showCount({ total, library_size }) {
  found = total;
  const share = total < library_size ? `Found ${total.toLocaleString("en")} of ` : "";
  byId("found").textContent = library_size ? `${share}${counted(library_size)}.` : EMPTY;
  byId("more").hidden = list.children.length >= total;
}

/** @param {Article} article */
function item(article) {
  const title = article.title ?? "Untitled";
  const added = new Date(article.added_at).toLocaleDateString(undefined, { dateStyle: "medium" });
  const button = Object.assign(element("button", "", "Delete"), { ariaLabel: `Delete ${title}` });
  const row = element(
    "li",
    "",
    element("div", "heading", element("h3", "", headline(article)), button),
    facts(article, `${SOURCES[article.source]} ${added}`),
    element("p", "", article.excerpt),
    ...views(article.id),
  );
  row.dataset.listed = JSON.stringify(article);
  button.addEventListener("click", () => attempt(() => remove(`articles/${article.id}`, `Delete “${title}”?`, row)));
  return row;
}

/**
 * @param {string} path
 * @param {string} question
 * @param {HTMLElement} [row] The only row that goes, so that the reader keeps their place in the list.
 */
async function remove(path, question, row) {
  if (!confirm(`${question} This cannot be undone.`)) return;
  say("Deleting…");
  const { deleted, corrections } = await request("DELETE", `/v1/library/${path}`);
  if (row) {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    /** @type {HTMLElement} */ (neighbour?.querySelector(".views button") ?? byId("articles-heading")).focus();
    row.remove();
    showCount(await request("GET", `/v1/library/articles?${query}&limit=0`));
  } else {
    await search();
  }
  say(`Deleted ${counted(deleted)}${corrections ? ` and ${counted(corrections, "correction")}` : ""}.`);
  await Promise.all([showStoriesAfresh(), drawChart()]);
}

async function switchHistory() {
  const history = historySwitch.checked;
  try {
    historySwitch.checked = (await request("PUT", "/v1/library/settings", { history })).history;
  } catch (error) {
    historySwitch.checked = !history;
    throw error;
  }
  say(history ? "Reading history is on." : "Reading history is off. What it has stored stays until you delete it.");
}

async function exportAll() {
  say("Exporting…");
  const { articles, ...rest } = await request("GET", "/v1/library/export");
  for (let page = [...articles]; page.length; articles.push(...page)) {
    page = (await request("GET", `/v1/library/export?after=${page.at(-1).id}`)).articles;
  }
  // The first line also holds the feeds and the domains, as in `library export`.
  const records = rest.library ? [{ ...articles[0], ...rest }, ...articles.slice(1)] : articles;
  const lines = records.map((/** @type {object} */ record) => `${JSON.stringify(record)}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  Object.assign(element("a", ""), { href, download: "prism-library.jsonl" }).click();
  URL.revokeObjectURL(href);
  say(`Exported ${counted(articles.length)}.`);
}
