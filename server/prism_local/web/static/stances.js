// Shows each topic on a scale from left to right.

import { byId, element } from "./elements.js";

/** @import {Report, Stance, Topic} from "./api.js" */

/** @type {Record<Stance, string>} In the order of the scale. */
export const STANCES = { left: "Leans left", mixed: "Argues both ways", right: "Leans right", none: "Takes no side" };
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
      ...(topic.evidence.length ? [evidence(topic, report)] : []),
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
function evidence(topic, report) {
  const buttons = topic.evidence.map((index) => {
    const button = element("button", "", report.sentences[index].text);
    button.addEventListener("click", () => {
      const sentence = /** @type {HTMLElement} */ (byId("article").querySelector(`[data-sentence="${index}"]`));
      sentence.focus({ preventScroll: true });
      sentence.scrollIntoView({ block: "center" });
    });
    return button;
  });
  const details = element("details", "evidence", element("summary", "", "Evidence"), ...buttons);
  details.open = topic.stance !== "none";
  return details;
}
