// Connects the form to the server and the result.

import { request, sampleArticle } from "./api.js";
import { NOT_ENGLISH, NO_MARK, ONLY_ADDRESS, annotate, countMarks, isOnlyAddress, keyItems } from "./article.js";
import { fill, keepDrafts } from "./drafts.js";
import { byId, element } from "./elements.js";
import { sensitivityMenu } from "./sensitivity.js";
import { openPage, say, sayFailure } from "./shell.js";
import { connectStepper, sourceLists, stopStepping } from "./sources.js";
import { topicCards } from "./stances.js";

/** @import {Report} from "./api.js" */

const title = /** @type {HTMLInputElement} */ (byId("title"));
const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
const others = /** @type {HTMLInputElement} */ (byId("others"));
const sensitivity = sensitivityMenu();
let pending = new AbortController();
/** @type {Report | undefined} */
let shown;
let sample = { title: "", lead: "" };

/** @param {() => Promise<void>} [prepare] Fills the form first. */
async function run(prepare) {
  pending.abort(); // A late reply must not replace a newer one.
  pending = new AbortController();
  const { signal } = pending;
  byId("result").hidden = true;
  stopStepping();
  try {
    await prepare?.();
    if (!text.value.trim()) return say("Paste some text first, or try the sample.");
    if (isOnlyAddress(text.value)) return say(ONLY_ADDRESS);
    say("Analysing…");
    // The sides take longest, so the marks are shown first. The server remembers an article that is sent again unchanged.
    const article = { text: text.value, title: title.value.trim() || null, sensitivity: sensitivity.value };
    /** @type {(stance: boolean) => Promise<Report>} */
    const analyse = (stance) => request("POST", "/v1/analyze", { ...article, stance }, { signal, onWait: say });
    shown = await analyse(false);
    if (shown.status !== "ok") return say(NOT_ENGLISH);
    show(shown);
    byId("topics").replaceChildren(...topicCards(await analyse(true)));
    say(verdict(shown));
  } catch (error) {
    if (signal.aborted) return;
    byId("topics").replaceChildren(element("p", "card muted", "The analysis stopped before this was known."));
    say(/** @type {Error} */ (error).message);
  }
}

/** @param {Report} report */
function show(report) {
  const inOthersWords = countMarks(report, { others: true }).flagged - countMarks(report).flagged;
  byId("others-count").textContent = `(${inOthersWords})`;
  byId("switch").hidden = !inOthersWords;
  showMarks(report);
  byId("sources").replaceChildren(...sourceLists(report));
  byId("topics").replaceChildren(element("p", "card muted", "Reading for topics and sides…"));
  byId("result").hidden = false;
  byId("status").scrollIntoView({ block: "start" });
}

/** @param {Report} report */
function showMarks(report) {
  const view = { others: others.checked, reasons: true };
  const { flagged, text: count } = countMarks(report, view);
  stopStepping();
  byId("count").textContent = count;
  byId("legend").hidden = !flagged;
  byId("article").replaceChildren(annotate(report, view));
  say(verdict(report));
}

/** @param {Report} report */
function verdict(report) {
  return countMarks(report, { others: others.checked }).flagged ? "" : NO_MARK;
}

/** A sample's first paragraph is its headline. */
async function fillSample() {
  const [headline, ...paragraphs] = (await sampleArticle("sample.txt")).split(/\r?\n\r?\n/);
  sample = { title: headline, lead: paragraphs[0] };
  fill(text, paragraphs.join("\n\n"));
  fill(title, headline);
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
byId("sample").addEventListener("click", () => run(fillSample));
// The headline affects the result, so the sample's must not stay above another text.
text.addEventListener("input", () => title.value === sample.title && !text.value.includes(sample.lead) && fill(title, ""));
others.addEventListener("change", () => shown && showMarks(shown));
sensitivity.addEventListener("change", () => text.value.trim() && run());
byId("key").append(...keyItems());
connectStepper();
openPage();
keepDrafts([text, title]).catch(sayFailure);
