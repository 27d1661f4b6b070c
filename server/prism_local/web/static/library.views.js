// What an article's row opens: its text, its marks, its story and other perspectives.

import { request } from "./api.js";
import { NOT_ENGLISH, NO_MARK, annotate, countMarks } from "./article.js";
import { element } from "./elements.js";
import { accountItem, reportLinks } from "./library.parts.js";
import { accounts, coverage } from "./library.stories.js";
import { STANCES } from "./stances.js";

/**
 * @import {Report, Stance, Topic} from "./api.js"
 * @import {Account} from "./library.parts.js"
 * @typedef {{signal: AbortSignal, onWait: (message: string) => void}} Waiting
 */

const VIEWS = { "Whole text": wholeText, Marks: marks, Story: story, "Other perspectives": perspectives };

/** @param {number} id */
export function views(id) {
  const panel = Object.assign(element("div", "view"), { hidden: true });
  let running = new AbortController();
  /** @param {string} message */
  const onWait = (message) => panel.replaceChildren(Object.assign(note(message), { role: "status" }));
  const buttons = Object.entries(VIEWS).map(([name, view]) => {
    const button = Object.assign(element("button", "", name), { ariaExpanded: "false" });
    button.addEventListener("click", async () => {
      running.abort();
      const { signal } = (running = new AbortController());
      panel.hidden = button.ariaExpanded === "true";
      for (const each of buttons) each.ariaExpanded = String(each === button && !panel.hidden);
      if (panel.hidden) return;
      onWait("Reading…");
      try {
        panel.replaceChildren(...(await view(`/v1/library/articles/${id}`, { signal, onWait })));
      } catch (error) {
        if (!signal.aborted) onWait(/** @type {Error} */ (error).message);
      }
    });
    return button;
  });
  return [element("div", "views", ...buttons), panel];
}

/**
 * @param {string} path
 * @param {Waiting} waiting
 */
async function wholeText(path, waiting) {
  return [element("div", "text", (await request("GET", path, undefined, waiting)).text)];
}

/**
 * @param {string} path
 * @param {Waiting} waiting
 */
async function marks(path, waiting) {
  const { text, title, quotations } = await request("GET", path, undefined, waiting);
  const spans = quotations.map((/** @type {number[]} */ [start, end]) => ({ start, end }));
  /** @type {Report} */
  const report = await request("POST", "/v1/analyze", { text, title, quotations: spans }, waiting);
  if (report.status !== "ok") return [note(NOT_ENGLISH)];
  const { flagged, text: count } = countMarks(report);
  return [
    element("p", "", element("b", "", count)),
    ...report.topics.map(topicLine),
    element("div", "text", annotate(report)),
    note(flagged ? "These are a model’s estimates, and can be wrong. It does not check facts." : NO_MARK),
  ];
}

/**
 * @param {string} path
 * @param {Waiting} waiting
 */
async function story(path, waiting) {
  /** @type {import("./library.stories.js").Story | null} */
  let found;
  while (!(found = (await request("GET", `${path}/story`, undefined, waiting)).story)) waiting.onWait("Finding stories…");
  if (found.articles.length < 2) return [note("No other article in your library is in this story.")];
  const heading = element("div", "heading", element("b", "", found.title), ...reportLinks(found.report));
  return [heading, coverage(found), accounts(found)];
}

/**
 * @param {string} path
 * @param {Waiting} waiting
 */
async function perspectives(path, waiting) {
  /** @type {{perspectives: (Account & {side: Stance, topics: Topic[]})[], report: string | null}} */
  const reply = await request("POST", `${path}/perspectives`, {}, waiting);
  if (!reply.perspectives.length) return [note("Your library has no other account of this story.")];
  const items = reply.perspectives.map((each) => {
    const sided = each.topics.filter((topic) => topic.stance !== "none").map((topic) => topic.name);
    const side = `This article: ${STANCES[each.side].toLowerCase()}${sided.length ? ` (${sided.join(", ")})` : ""}`;
    return accountItem(each, element("p", "facts", side));
  });
  const about = note("An outlet’s lean is a rating. An article’s side is a model’s estimate from its text.");
  return [element("div", "heading", about, ...reportLinks(reply.report)), element("ul", "accounts", ...items)];
}

/** @param {Topic} topic */
function topicLine({ name, stance }) {
  return element("p", "facts", `${name}: ${STANCES[stance].toLowerCase()}`);
}

/** @param {string} text */
function note(text) {
  return element("p", "muted facts", text);
}
