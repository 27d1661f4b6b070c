// Lists and searches the topics of the pack in use.

import { request } from "./api.js";
import { byId, element } from "./elements.js";
import { openPage, say } from "./shell.js";
import { position } from "./stances.js";

/**
 * @typedef {{name: string, left: string, right: string, articles: number, origin: string}} PackTopic
 * @typedef {{name: string, version: string, source: string}} PackFacts
 * @typedef {{pack: PackFacts, follows_choice: boolean, problem: string | null, topics: PackTopic[]}} Listing
 */

const ORIGINS = new Map([
  ["mined", "as the LLM drafted it"],
  ["model-edited", "corrected by a model"],
  ["model-written", "written by a model"],
]);

const search = /** @type {HTMLInputElement} */ (byId("search"));
const order = /** @type {HTMLSelectElement} */ (byId("order"));
/** @type {{topic: PackTopic, text: string, card: HTMLElement}[]} */
let entries = [];

async function load() {
  /** @type {Listing} */
  const { pack, follows_choice, problem, topics } = await request("GET", "/v1/topics", undefined, { onWait: say });
  byId("pack").textContent = `Pack in use: ${pack.name}`;
  byId("source").textContent = `Version ${pack.version}. ${pack.source}`;
  byId("advice").textContent = follows_choice
    ? "Change it with “prism-local topics use”, or make your own with “prism-local mine”."
    : "The server was started with --pack, so it keeps this one until it stops.";
  byId("problem").textContent = problem && `Your chosen pack cannot be used as it is now. ${problem}`;
  byId("problem").hidden = !problem;
  byId("loaded").hidden = false;
  entries = topics.map((topic) => ({ topic, text: fold(`${topic.name} ${topic.left} ${topic.right}`), card: card(topic) }));
  list();
}

/** @param {PackTopic} topic */
function card({ name, left, right, articles, origin }) {
  const facts = [articles && `${articles.toLocaleString("en")} articles`, ORIGINS.get(origin) ?? origin].filter(Boolean);
  const positions = element("div", "positions", position("Left", left), position("Right", right));
  return element("li", "card topic", element("h3", "", name), element("p", "muted", facts.join(" · ")), positions);
}

function list() {
  const words = fold(search.value).split(/\s+/);
  const found = entries.filter(({ text }) => words.every((word) => text.includes(word)));
  const byName = order.value === "name";
  found.sort(({ topic: a }, { topic: b }) => (byName ? a.name.localeCompare(b.name) : b.articles - a.articles));
  byId("topics").replaceChildren(...found.map((entry) => entry.card));
  const total = `${entries.length} ${entries.length === 1 ? "topic" : "topics"}`;
  say(!found.length ? "No topic holds those words." : found.length < entries.length ? `${found.length} of ${total}` : total);
}

/** @param {string} text Loses its case, accents and apostrophes, which keyboards type in several ways. */
function fold(text) {
  return text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();
}

byId("form").addEventListener("submit", (event) => event.preventDefault());
search.addEventListener("input", list);
order.addEventListener("change", list);
if (openPage()) load().catch((error) => say(error.message));
