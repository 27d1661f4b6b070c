// Shows the story report for two articles, or for the library's story or articles that the address names.

import { request, sampleArticle } from "./api.js";
import { ONLY_ADDRESS, isOnlyAddress } from "./article.js";
import { fill, keepDrafts } from "./drafts.js";
import { byId, element } from "./elements.js";
import { sensitivityMenu } from "./sensitivity.js";
import { openPage, say, sayFailure } from "./shell.js";

/**
 * @typedef {[string, Record<string, string>, ...any[]]} Tree A tag, its attributes, and its texts and trees.
 * @typedef {{report: object, nodes: Tree, html: string, csv: string}} Reply
 */

const LETTERS = ["A", "B"];
const SAMPLES = ["sample.txt", "sample-other.txt"];
const SAMPLE_OUTLET = "Invented sample";
const LISTED_ARTICLES = 200;
const SVG = "http://www.w3.org/2000/svg";
const FILE_TYPES = { html: "text/html", csv: "text/csv", json: "application/json" };

const texts = LETTERS.map((letter) => /** @type {HTMLTextAreaElement} */ (byId(`text-${letter}`)));
const outlets = LETTERS.map((letter) => /** @type {HTMLInputElement} */ (byId(`source-${letter}`)));
const menus = LETTERS.map((letter) => /** @type {HTMLSelectElement} */ (byId(`stored-${letter}`)));
const sensitivity = sensitivityMenu();
const query = new URLSearchParams(location.search);
const isLinked = query.has("story") || query.has("articles");
let pending = new AbortController();
let linkIsDue = isLinked;
/** @type {Reply | null} */
let shown = null;

/** @param {() => Promise<void>} [prepare] Fills the form first. */
async function run(prepare) {
  try {
    await prepare?.();
    withdraw();
    const { signal } = pending;
    const body = { ...(isLinked ? linked() : { articles: LETTERS.map(chosen) }), sensitivity: sensitivity.value };
    say(isLinked ? "Analysing… Each article takes a few seconds." : "Analysing…");
    show(await request("POST", "/v1/compare", body, { signal, onWait: say }));
  } catch (error) {
    sayFailure(/** @type {Error} */ (error));
  }
}

/** Once the form has changed, neither the report nor a late reply is of what it holds. */
function withdraw() {
  pending.abort();
  pending = new AbortController();
  shown = null;
  byId("result").hidden = true;
  say("");
}

function linked() {
  const ids = (query.get("story") ?? query.get("articles") ?? "").split(",");
  if (!ids.every((id) => /^\d{1,15}$/.test(id))) throw new Error("This link is damaged. Open it again from the Library.");
  return query.has("story") ? { story: Number(ids[0]) } : { articles: ids.map((id) => ({ id: Number(id) })) };
}

/**
 * @param {string} letter
 * @param {number} side
 */
function chosen(letter, side) {
  if (menus[side].value) return { id: Number(menus[side].value) };
  const text = texts[side].value;
  if (!text.trim()) throw new Error(`Paste article ${letter} first, or try the sample.`);
  if (isOnlyAddress(text)) throw new Error(`Article ${letter}: ${ONLY_ADDRESS}`);
  return { text, outlet: outlets[side].value, name: `Article ${letter}` };
}

/** @param {Reply} reply */
function show(reply) {
  shown = reply;
  byId("report").replaceChildren(build(reply.nodes));
  byId("result").hidden = false;
  say("");
  byId("status").scrollIntoView({ block: "start" });
}

/**
 * @param {Tree} tree
 * @param {string | null} [outer] The namespace of its parent.
 */
function build([tag, attributes, ...children], outer = document.body.namespaceURI) {
  const node = document.createElementNS(tag === "svg" ? SVG : outer, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.map((child) => (typeof child === "string" ? child : build(child, node.namespaceURI))));
  return node;
}

/** @param {keyof FILE_TYPES} format */
function save(format) {
  if (!shown) return;
  const content = format === "json" ? JSON.stringify(shown.report, null, 2) : shown[format];
  const href = URL.createObjectURL(new Blob([content], { type: FILE_TYPES[format] }));
  Object.assign(element("a", ""), { href, download: `story.${format}` }).click();
  URL.revokeObjectURL(href);
}

async function fillSamples() {
  for (const [side, sample] of (await Promise.all(SAMPLES.map(sampleArticle))).entries()) {
    menus[side].value = "";
    fill(texts[side], sample);
    fill(outlets[side], `${SAMPLE_OUTLET} ${LETTERS[side]}`);
  }
  followMenus();
}

function followMenus() {
  menus.forEach((menu, side) => (texts[side].disabled = outlets[side].disabled = Boolean(menu.value)));
}

async function listLibrary() {
  /** @type {{articles: {id: number, title: string | null, excerpt: string}[]}} */
  const { articles } = await request("GET", `/v1/library/articles?limit=${LISTED_ARTICLES}`);
  for (const menu of menus) {
    const earlier = menu.value;
    const options = articles.map(({ id, title, excerpt }) => new Option(title ?? excerpt, String(id), false, String(id) === earlier));
    menu.replaceChildren(new Option("Or choose from your library…", ""), ...options);
    menu.hidden = !articles.length;
  }
  followMenus();
}

async function openLink() {
  if (!linkIsDue) return;
  linkIsDue = false;
  await run();
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
byId("sample").addEventListener("click", () => run(fillSamples));
byId("print").addEventListener("click", () => print());
for (const format of /** @type {const} */ (["html", "csv", "json"])) {
  byId(`save-${format}`).addEventListener("click", () => save(format));
}
for (const field of [...texts, ...outlets, ...menus]) field.addEventListener("input", withdraw);
menus.forEach((menu) => menu.addEventListener("input", followMenus));
texts.forEach((text, side) =>
  text.addEventListener("input", () => outlets[side].value.startsWith(SAMPLE_OUTLET) && fill(outlets[side], "")),
);
sensitivity.addEventListener("change", () => {
  if (isLinked || texts.every((text) => text.disabled || text.value.trim())) run();
});
byId("two").hidden = byId("sample").hidden = isLinked;
byId("others").hidden = !isLinked;
openPage(isLinked ? openLink : listLibrary);
keepDrafts([...texts, ...outlets]).catch(sayFailure);
