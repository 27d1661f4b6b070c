// Shows two articles side by side, and where each stands on the topics of either.

import { request, sampleArticle } from "./api.js";
import { NOT_ENGLISH, NO_MARK, ONLY_ADDRESS, annotate, countMarks, isOnlyAddress, keyItems } from "./article.js";
import { fill, keepDrafts } from "./drafts.js";
import { byId, element } from "./elements.js";
import { sensitivityMenu } from "./sensitivity.js";
import { openPage, say, sayFailure } from "./shell.js";
import { STANCES, position, scale } from "./stances.js";

/** @import {Report, Topic} from "./api.js" */

const LETTERS = ["A", "B"];
const SAMPLES = ["sample.txt", "sample-other.txt"];
const SAMPLE_SOURCE = "An invented sample";

const texts = LETTERS.map((letter) => /** @type {HTMLTextAreaElement} */ (byId(`text-${letter}`)));
const sources = LETTERS.map((letter) => /** @type {HTMLInputElement} */ (byId(`source-${letter}`)));
const headings = LETTERS.map(() => element("h2", ""));
const sensitivity = sensitivityMenu();
let pending = new AbortController();

/** @param {() => Promise<void>} [prepare] Fills the form first. */
async function run(prepare) {
  pending.abort(); // A late reply must not replace a newer one.
  pending = new AbortController();
  const { signal } = pending;
  showResult(false);
  try {
    await prepare?.();
    const empty = texts.findIndex((text) => !text.value.trim());
    if (empty >= 0) return say(`Paste article ${LETTERS[empty]} first, or try the sample.`);
    say("Analysing…");
    show(await Promise.all(texts.map((text, side) => analyse(text.value, LETTERS[side], signal))));
  } catch (error) {
    if (signal.aborted) return;
    pending.abort(); // The other article's request must not overwrite the message.
    say(/** @type {Error} */ (error).message);
  }
}

/**
 * @param {string} text
 * @param {string} letter
 * @param {AbortSignal} signal
 * @returns {Promise<Report>}
 */
async function analyse(text, letter, signal) {
  try {
    if (isOnlyAddress(text)) throw new Error(ONLY_ADDRESS);
    const report = await request("POST", "/v1/analyze", { text, sensitivity: sensitivity.value }, { signal, onWait: say });
    if (report.status !== "ok") throw new Error(NOT_ENGLISH);
    return report;
  } catch (error) {
    throw new Error(`Article ${letter}: ${/** @type {Error} */ (error).message}`, { cause: error });
  }
}

async function fillSamples() {
  for (const [side, sample] of (await Promise.all(SAMPLES.map(sampleArticle))).entries()) {
    fill(texts[side], sample);
    fill(sources[side], SAMPLE_SOURCE);
  }
}

/** @param {Report[]} reports */
function show(reports) {
  nameArticles();
  byId("key").hidden = !reports.some((report) => countMarks(report).flagged);
  byId("articles").replaceChildren(...reports.map(column));
  byId("stances").replaceChildren(stanceTable(reports));
  showResult(true);
  say("");
  byId("status").scrollIntoView({ block: "start" });
}

/** @param {boolean} shown */
function showResult(shown) {
  byId("result").hidden = !shown;
  byId("print").toggleAttribute("disabled", !shown);
}

function nameArticles() {
  headings.forEach((heading, side) => {
    heading.textContent = [`Article ${LETTERS[side]}`, sources[side].value.trim()].filter(Boolean).join(": ");
  });
}

/**
 * @param {Report} report
 * @param {number} side
 */
function column(report, side) {
  const { flagged, text } = countMarks(report);
  const count = element("p", "muted", flagged ? text : NO_MARK);
  return element("section", "card", headings[side], count, element("div", "article", annotate(report)));
}

/** @param {Report[]} reports */
function stanceTable(reports) {
  const topics = [...new Map(reports.flatMap((report) => report.topics).map((topic) => [topic.id, topic])).values()];
  if (!topics.length) return element("p", "muted", "Both are about no topic we know, so we cannot say where they stand.");
  const inBoth = (/** @type {Topic} */ { id }) => Number(reports.every((report) => findTopic(report, id)));
  const rows = topics.sort((first, second) => inBoth(second) - inBoth(first)).map((topic) => row(topic, reports));
  const head = ["Topic", ...LETTERS.map((letter) => `Article ${letter}`)].map((name) => element("th", "", name));
  return element("table", "", element("thead", "", element("tr", "", ...head)), element("tbody", "", ...rows));
}

/**
 * @param {Topic} topic
 * @param {Report[]} reports
 */
function row(topic, reports) {
  const about = element("th", "", topic.name, position("Left", topic.left), position("Right", topic.right));
  about.scope = "row";
  return element("tr", "", about, ...reports.map((report) => cell(report, findTopic(report, topic.id))));
}

/**
 * @param {Report} report
 * @param {Topic | undefined} topic
 */
function cell(report, topic) {
  if (!topic) return element("td", "muted", "Not among its topics");
  if (topic.stance === "none") return element("td", "", STANCES.none);
  const ends = element("div", "ends", element("span", "", "Left"), element("span", "", "Right"));
  const evidence = topic.evidence.slice(0, 2).map((index) => element("q", "", report.sentences[index].text));
  return element("td", "", STANCES[topic.stance], scale(topic), ends, ...evidence);
}

/**
 * @param {Report} report
 * @param {string} id
 */
function findTopic(report, id) {
  return report.topics.find((topic) => topic.id === id);
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
byId("sample").addEventListener("click", () => run(fillSamples));
byId("print").addEventListener("click", () => print());
texts.forEach((text, side) =>
  text.addEventListener("input", () => sources[side].value === SAMPLE_SOURCE && (sources[side].value = "")),
);
sources.forEach((source) => source.addEventListener("input", nameArticles));
sensitivity.addEventListener("change", () => texts.every((text) => text.value.trim()) && run());
byId("key").append(...keyItems());
openPage();
keepDrafts([...texts, ...sources]).catch(sayFailure);
