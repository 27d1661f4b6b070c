// Connects the form to the server and the result.

import { request, sampleArticle } from "./api.js";
import { NOT_ENGLISH, NO_MARK, ONLY_ADDRESS, annotate, countMarks, isOnlyAddress, keyItems } from "./article.js";
import { fill, keepDrafts } from "./drafts.js";
import { byId } from "./elements.js";
import { sensitivityMenu } from "./sensitivity.js";
import { openPage, say, sayFailure } from "./shell.js";
import { topicCards } from "./stances.js";

/** @import {Report} from "./api.js" */

const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
const sensitivity = sensitivityMenu();
let pending = new AbortController();

/** @param {() => Promise<string> | string} read Gives the text to analyse. */
async function run(read) {
  pending.abort(); // A late reply must not replace a newer one.
  pending = new AbortController();
  const { signal } = pending;
  byId("result").hidden = true;
  try {
    fill(text, await read());
    if (!text.value.trim()) return say("Paste some text first, or try the sample.");
    if (isOnlyAddress(text.value)) return say(ONLY_ADDRESS);
    say("Analysing…");
    const body = { text: text.value, sensitivity: sensitivity.value };
    show(await request("POST", "/v1/analyze", body, { signal, onWait: say }));
  } catch (error) {
    if (!signal.aborted) say(/** @type {Error} */ (error).message);
  }
}

/** @param {Report} report */
function show(report) {
  if (report.status !== "ok") return say(NOT_ENGLISH);
  const { flagged, text: count } = countMarks(report);
  byId("count").textContent = count;
  byId("key").hidden = !flagged;
  byId("article").replaceChildren(annotate(report));
  byId("topics").replaceChildren(...topicCards(report));
  byId("result").hidden = false;
  say(flagged ? "" : NO_MARK);
  byId("status").scrollIntoView({ block: "start" });
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  run(() => text.value);
});
byId("sample").addEventListener("click", () => run(() => sampleArticle("sample.txt")));
sensitivity.addEventListener("change", () => text.value.trim() && run(() => text.value));
byId("key").append(...keyItems());
openPage();
keepDrafts([text]).catch(sayFailure);
