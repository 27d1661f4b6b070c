// Shows each topic on a scale from left to right.

import { reveal } from "./article.js";
import { element } from "./elements.js";

/** @import {Report, Stance, Topic} from "./api.js" */

/** @type {Record<Stance, string>} In the order of the scale. */
export const STANCES = { left: "Leans left", mixed: "Argues both ways", right: "Leans right", none: "No side found" };
const NO_TOPIC = "This text is about no topic we know, so we cannot say where it stands.";

/** @param {Report} report */
export function topicCards(report) {
  if (!report.topics.length) return [element("p", "card muted", NO_TOPIC)];
  return report.topics.map((topic) =>
    element(
      "div",
      "card topic",
      element("h3", "", topic.name),
      element("p", "stance", STANCES[topic.stance]),
      scale(topic),
      element("div", "positions", position("Left", topic.left), position("Right", topic.right)),
      evidence(topic, report),
    ),
  );
}

/** @param {Topic} topic */
export function scale({ score, stance }) {
  const track = element("div", "scale");
  // A score is given even when no side is named, and a marker off the centre would name one.
  if (stance === "none") return track;
  const marker = element("span", "marker");
  marker.style.left = `${stance === "mixed" ? 50 : (score + 1) * 50}%`;
  track.role = "img";
  track.title = track.ariaLabel =
    stance === "mixed" ? STANCES.mixed : `${score.toFixed(2)} on a scale from -1 (left) to 1 (right)`;
  track.append(marker);
  return track;
}

/**
 * @param {string} side
 * @param {string} view
 */
export function position(side, view) {
  return element("p", "", element("b", "", side), view);
}

/**
 * @param {Topic} topic
 * @param {Report} report
 */
function evidence({ evidence, strongest }, report) {
  const quote = (/** @type {number} */ index) => {
    const button = element("button", "", report.sentences[index].text);
    button.addEventListener("click", () => reveal(index).focus({ preventScroll: true }));
    return button;
  };
  const node = element("div", "evidence");
  if (strongest !== null) node.append(element("b", "", "Argued most plainly in"), quote(strongest));
  const rest = evidence.filter((index) => index !== strongest);
  const summary = element("summary", "", strongest === null ? "Most on the topic" : `Also in ${rest.length} more`);
  if (rest.length) node.append(element("details", "", summary, ...rest.map(quote)));
  return node;
}
