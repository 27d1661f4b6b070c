// The chart of one's reading: a table of counts, with a bar for each topic.

import { request } from "./api.js";
import { byId, counted, element } from "./elements.js";
import { STANCES } from "./stances.js";

/**
 * @typedef {{name: string, articles: number} & Record<import("./api.js").Stance, number>} TopicCounts
 * @typedef {{topics: TopicCounts[], articles: number, without_topic: number, pending: number, total: number}} Reading
 */

const COLUMNS = /** @type {import("./api.js").Stance[]} */ (Object.keys(STANCES));
const FIRST_TOPICS = 8;
const NOTHING_READ =
  "Nothing to chart yet. Save an article from the extension, turn on the reading history, or chart the whole library.";

let running = new AbortController();
let showsAll = false;

for (const stance of COLUMNS) {
  const heading = element("th", "", element("span", `swatch ${stance}`), STANCES[stance]);
  byId("chart-columns").append(Object.assign(heading, { scope: "col" }));
}

/** Redraws while the server analyses the articles that it has not yet. */
export async function drawChart() {
  running.abort();
  const { signal } = (running = new AbortController());
  const everything = /** @type {HTMLSelectElement} */ (byId("scope")).value === "everything";
  const onWait = (/** @type {string} */ message) => (byId("chart-summary").textContent = message);
  /** @type {Reading} */
  let reading;
  do {
    reading = await request("POST", "/v1/library/reading", { everything }, { signal, onWait });
    draw(reading, everything);
  } while (reading.pending);
}

/**
 * @param {Reading} reading
 * @param {boolean} everything
 */
function draw(reading, everything) {
  const { topics, articles, pending, total } = reading;
  byId("chart-summary").textContent = total ? summary(reading) : everything ? "The library is empty." : NOTHING_READ;
  Object.assign(byId("chart-progress"), { hidden: !pending, max: articles + pending || 1, value: articles });
  byId("chart").hidden = !topics.length;
  const shown = showsAll ? topics : topics.slice(0, FIRST_TOPICS);
  byId("chart-rows").replaceChildren(...shown.map((topic) => row(topic, topics[0].articles)));
  const toggle = byId("all-topics");
  toggle.hidden = topics.length <= FIRST_TOPICS;
  toggle.textContent = showsAll ? "Show fewer topics" : `Show all ${topics.length} topics`;
  toggle.onclick = () => {
    showsAll = !showsAll;
    draw(reading, everything);
  };
}

/** @param {Reading} reading */
function summary({ topics, articles, without_topic, pending, total }) {
  const [left, mixed, right, none] = COLUMNS.map((stance) => topics.reduce((sum, topic) => sum + topic[stance], 0));
  const latest = articles + pending < total ? `The latest ${articles} of ${counted(total)}` : counted(articles);
  const covered = pending ? `Analysing: ${articles} of ${counted(articles + pending)} so far` : latest;
  const unknown = without_topic ? `, ${without_topic} of them on no topic that we know` : "";
  const sides = ` Over all topics: ${left} left, ${right} right, ${mixed} both ways, ${none} no side.`;
  return `${covered}${unknown}.${topics.length ? sides : ""}`;
}

/**
 * @param {TopicCounts} topic
 * @param {number} most The articles on the commonest topic, which fill a bar.
 */
function row(topic, most) {
  const parts = COLUMNS.filter((stance) => topic[stance]).map((stance) => {
    const part = element("span", stance);
    part.style.width = `${(100 * topic[stance]) / most}%`;
    return part;
  });
  return element(
    "tr",
    "",
    Object.assign(element("th", "", topic.name), { scope: "row" }),
    Object.assign(element("td", "bar-cell", element("div", "bar", ...parts)), { ariaHidden: "true" }),
    ...COLUMNS.map((stance) => element("td", topic[stance] ? "" : "muted", String(topic[stance]))),
  );
}
