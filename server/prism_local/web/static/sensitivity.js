// The menu that chooses how readily a sentence is marked.

import { byId } from "./elements.js";

const CHOICES = {
  cautious: "Cautious: only the clearest cases",
  balanced: "Balanced",
  sensitive: "Sensitive: more marks, more false alarms",
};

/** Fills the page's `#sensitivity`. */
export function sensitivityMenu() {
  const menu = /** @type {HTMLSelectElement} */ (byId("sensitivity"));
  menu.append(...Object.entries(CHOICES).map(([value, name]) => new Option(name, value)));
  menu.value = "balanced";
  return menu;
}
