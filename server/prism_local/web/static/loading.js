// The card that shows how far the server is in getting its models.

import { health } from "./api.js";
import { element } from "./elements.js";

/** @import {Progress} from "./api.js" */

const POLL_MS = 1000;
const STOPPED = "The server stopped before its models were ready. It printed the reason.";

const words = element("p", "");
const bar = Object.assign(element("progress", ""), { ariaLabel: "Getting the models" });
let watching = false;

export const loadingCard = Object.assign(element("aside", "card notice", words, bar), { id: "loading", hidden: true });

/** Keeps the card up to date until the server is ready. */
export async function watchLoading() {
  if (watching) return;
  watching = true;
  try {
    for (let progress; (progress = (await health()).progress); ) {
      show(progress);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    loadingCard.hidden = true;
  } catch {
    words.textContent = STOPPED;
    bar.hidden = true;
  } finally {
    watching = false;
  }
}

/** @param {Progress} progress */
function show({ step, done, total }) {
  const amounts = [done, total].filter((bytes) => bytes !== null).map(inWords);
  words.textContent = amounts.length ? `${step}: ${amounts.join(" of ")}. This happens only once.` : `${step}…`;
  if (total) bar.value = (done ?? 0) / total;
  else bar.removeAttribute("value");
  loadingCard.hidden = bar.hidden = false;
}

/** @param {number} bytes */
function inWords(bytes) {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;
}
