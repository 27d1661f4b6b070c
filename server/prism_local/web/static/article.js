// Shows the analysed text with its marks.

import { element } from "./elements.js";

/** @import {BiasType, Report, Sentence} from "./api.js" */

/** @type {Record<BiasType, {name: string, meaning: string}>} */
const TYPES = {
  loaded_language: { name: "Loaded language", meaning: "Words that judge, where a plain word would do." },
  framing: { name: "Framing", meaning: "One reading of events, presented as the fact." },
  informational: { name: "Selective detail", meaning: "A one-sided fact or quotation that may sway your view." },
  source_restriction: { name: "Weak sourcing", meaning: "A claim that rests on unnamed, vague or one-sided sources." },
};

export function keyItems() {
  const types = Object.entries(TYPES).map(([type, { name, meaning }]) =>
    element("li", "", element("mark", type, name), ` ${meaning}`),
  );
  return [
    ...types,
    element("li", "", "The words most responsible are ", element("b", "", "bold"), "; quotations are fainter."),
    element("li", "", "A percentage is the model’s chance that the sentence is biased."),
  ];
}

export const NOT_ENGLISH = "This text is not in English, the only language that the models know.";
export const ONLY_ADDRESS =
  "That is an address, and this page fetches nothing. Open it and click the extension’s icon, paste the article’s text " +
  "here, or run “prism-local analyze” with the address.";
export const NO_MARK = "No sentence was marked. That does not make the text unbiased or true.";

/** @param {Report} report */
export function countMarks({ sentences }) {
  const flagged = sentences.filter((sentence) => sentence.flagged).length;
  return { flagged, text: `${flagged} of ${sentences.length} ${sentences.length === 1 ? "sentence" : "sentences"} marked` };
}

/** @param {Report} report */
export function annotate(report) {
  const points = Array.from(report.text); // Offsets count code points, and JavaScript strings do not.
  const cut = (/** @type {number} */ start, /** @type {number} */ end) => points.slice(start, end).join("");
  const article = document.createDocumentFragment();
  let position = 0;
  report.sentences.forEach((sentence, index) => {
    const node = sentence.flagged ? marked(sentence, cut) : element("span", "", sentence.text);
    node.dataset.sentence = String(index);
    node.tabIndex = -1;
    article.append(cut(position, sentence.start), node);
    if (sentence.flagged) article.append(label(sentence));
    position = sentence.end;
  });
  return article;
}

/**
 * @param {Sentence} sentence
 * @param {(start: number, end: number) => string} cut
 */
function marked(sentence, cut) {
  const mark = element("mark", sentence.type ?? "");
  mark.classList.toggle("quoted", sentence.quoted);
  let position = sentence.start;
  for (const word of sentence.words) {
    mark.append(cut(position, word.start), element("b", "", cut(word.start, word.end)));
    position = word.end;
  }
  mark.append(cut(position, sentence.end));
  return mark;
}

/** @param {Sentence} sentence */
function label({ type, bias, quoted }) {
  // Rounding must not turn an estimate into a certainty.
  const percent = Math.min(99, Math.round(bias * 100));
  const node = element("small", "label", `${type ? TYPES[type].name : "Biased"}${quoted ? ", quoted" : ""} · ${percent}%`);
  node.title = `The model gives a chance of ${percent}% that this sentence is biased.`;
  return node;
}

/** @param {string} text Whether it is one or more web addresses, and nothing else. */
export function isOnlyAddress(text) {
  const words = text.trim().split(/\s+/);
  return words.every((word) => /^[<"“]?(?:https?:\/\/|www\.|[\w.-]+\.[a-z]{2,}\/)/i.test(word));
}
