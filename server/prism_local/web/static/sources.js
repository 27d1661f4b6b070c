// Lists who is heard, and steps through a source's sentences.

import { conceal, reveal } from "./article.js";
import { byId, element } from "./elements.js";

/** @import {Report, Source} from "./api.js" */

/** @type {{source: Source, at: number, opener: HTMLElement} | null} */
let stepping = null;

/** @param {Report} report */
export function sourceLists({ sources }) {
  if (!sources.length) return [element("p", "muted", "No source was found.")];
  const most = Math.max(...sources.map((source) => source.sentences.length));
  return [true, false].flatMap((named) => {
    const group = sources.filter((source) => source.named === named);
    const name = named ? "Named" : "Unnamed";
    const given = counted(group.flatMap((source) => source.sentences));
    const heading = element("h3", "", name, element("span", "muted", group.length ? given : "none"));
    const list = Object.assign(element("ul", "", ...group.map((source) => item(source, most))), { ariaLabel: name });
    return group.length ? [heading, list] : [heading];
  });
}

/** The bar holds the controls, since the list scrolls out of sight as the reader steps. */
export function connectStepper() {
  byId("previous").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  const close = () => {
    stepping?.opener.focus();
    stopStepping();
  };
  byId("close").addEventListener("click", close);
  addEventListener("keydown", ({ key }) => key === "Escape" && close());
}

export function stopStepping() {
  stepping = null;
  byId("stepper").hidden = true;
  conceal();
}

/**
 * @param {Source} source
 * @param {number} most How many sentences the most heard source has.
 */
function item(source, most) {
  const button = element("button", "", element("span", "", source.name), element("span", "muted", counted(source.sentences)));
  button.style.setProperty("--share", `${(100 * source.sentences.length) / most}%`);
  button.addEventListener("click", () => {
    if (stepping?.source !== source) stepping = { source, at: -1, opener: button };
    step(1);
    byId("next").focus({ preventScroll: true });
  });
  return element("li", "", button);
}

/** @param {1 | -1} by */
function step(by) {
  if (!stepping) return;
  const { name, sentences } = stepping.source;
  stepping.at = (stepping.at + by + sentences.length) % sentences.length;
  byId("stepper").hidden = false;
  byId("place").textContent = `${name}: ${stepping.at + 1} of ${sentences.length}`;
  byId("spoken").textContent = reveal(sentences[stepping.at]).textContent;
}

/** @param {number[]} sentences */
function counted({ length }) {
  return `${length} ${length === 1 ? "sentence" : "sentences"}`;
}
