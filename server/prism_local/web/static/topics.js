// Lists and searches the topics of the pack in use, and switches to another pack.

import { request } from "./api.js";
import { byId, element } from "./elements.js";
import { openPage, say, sayFailure } from "./shell.js";
import { position } from "./stances.js";

/**
 * @typedef {{name: string, description: string, left: string, right: string, articles: number, origin: string}} PackTopic
 * @typedef {object} Listing
 * @property {{name: string, version: string, source: string, size: number}} pack
 * @property {string[]} packs
 * @property {string | null} chosen
 * @property {boolean} follows_choice
 * @property {string | null} problem
 * @property {PackTopic[]} topics
 */

const TYPING_PAUSE_MS = 250;
const ORIGINS = new Map([
  ["mined", "as the LLM drafted it"],
  ["model-edited", "corrected by a model"],
  ["model-written", "written by a model"],
]);

const search = /** @type {HTMLInputElement} */ (byId("search"));
const order = /** @type {HTMLSelectElement} */ (byId("order"));
const choice = /** @type {HTMLSelectElement} */ (byId("choice"));
let pending = new AbortController();
let typing = 0;

/** The server searches, so that the page finds what `topics show --find` does. */
async function load() {
  pending.abort(); // A late reply must not replace a newer one.
  const { signal } = (pending = new AbortController());
  const query = new URLSearchParams({ find: search.value });
  /** @type {Listing} */
  const listing = await request("GET", `/v1/topics?${query}`, undefined, { signal, onWait: say });
  showPack(listing);
  showTopics(listing);
}

/** @param {Listing} listing */
function showPack({ pack, packs, chosen, follows_choice, problem }) {
  byId("pack").textContent = `Pack in use: ${chosen && !problem ? chosen : pack.name}`;
  byId("source").textContent = `Version ${pack.version}. ${pack.source}`;
  byId("advice").textContent = follows_choice
    ? "The extension and every command use this pack. Add others with “prism-local topics import” or “prism-local mine”."
    : "The server was started with --pack, so it keeps this one until it stops.";
  byId("problem").textContent = problem && `Your chosen pack cannot be used as it is now. ${problem}`;
  byId("problem").hidden = !problem;
  const unlisted = chosen ? [] : [Object.assign(new Option("Choose a pack", ""), { disabled: true })];
  const options = [...unlisted, ...packs.map((name) => new Option(name, name))];
  // Clicking the menu in a window that lacks the focus loads the list again, and new options would close it.
  if (values(options) !== values([...choice.options])) choice.replaceChildren(...options);
  Object.assign(choice, { value: chosen ?? "", disabled: !follows_choice });
  byId("loaded").hidden = false;
}

/** @param {HTMLOptionElement[]} options */
function values(options) {
  return JSON.stringify(options.map((option) => option.value));
}

/** @param {Listing} listing */
function showTopics({ pack: { size }, topics }) {
  topics.sort((a, b) => (order.value === "name" ? a.name.localeCompare(b.name) : b.articles - a.articles));
  byId("topics").replaceChildren(...topics.map(card));
  const total = `${size} ${size === 1 ? "topic" : "topics"}`;
  say(!topics.length ? "No topic holds those words." : topics.length < size ? `${topics.length} of ${total}` : total);
}

/** @param {PackTopic} topic */
function card({ name, description, left, right, articles, origin }) {
  const facts = [articles && `${articles.toLocaleString("en")} articles`, ORIGINS.get(origin) ?? origin].filter(Boolean);
  return element(
    "li",
    "card topic",
    element("h3", "", name),
    element("p", "muted", facts.join(" · ")),
    description && element("p", "description", description),
    element("div", "positions", position("Left", left), position("Right", right)),
  );
}

async function switchPack() {
  say("Switching…");
  try {
    await request("PUT", "/v1/topics/choice", { name: choice.value });
  } finally {
    await load(); // After a refusal too, which puts the menu back.
  }
}

byId("form").addEventListener("submit", (event) => event.preventDefault());
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => load().catch(sayFailure), TYPING_PAUSE_MS);
});
order.addEventListener("change", () => load().catch(sayFailure));
choice.addEventListener("change", () => switchPack().catch(sayFailure));
openPage(load);
