// Shows the analysed text with its marks.

import { byId, element } from "./elements.js";
import { TYPES, cutter, reason, typeOf } from "./reasons.js";

/** @import {Report, Sentence} from "./api.js" */

/**
 * @typedef {object} View
 * @property {boolean} [others] Also mark bias in others' words.
 * @property {boolean} [reasons] Follow each paragraph with the reasons for its marks.
 */

const SET_ASIDE = "This looks like a comment, a teaser or an appeal, so it counts for nothing.";

export function keyItems() {
  const types = Object.entries(TYPES).map(([type, { name, meaning }]) =>
    element("li", "", element("mark", type, name), ` ${meaning}`),
  );
  return [
    ...types,
    element("li", "", "The words most responsible are ", element("b", "", "bold"), "."),
    element("li", "", "A percentage is the model’s chance that the sentence is biased."),
  ];
}

export const NOT_ENGLISH = "This text is not in English, the only language that the models know.";
export const ONLY_ADDRESS =
  "That is an address, and this page fetches nothing. Open it and click the extension’s icon, paste the article’s text " +
  "here, or run “prism-local analyze” with the address.";
export const NO_MARK = "No sentence was marked. That does not make the text unbiased or true.";

/**
 * @param {Sentence | null} sentence
 * @param {View} view
 */
function isMarked(sentence, { others }) {
  return Boolean(sentence?.flagged && (others || sentence.voice === "writer"));
}

/**
 * @param {Report} report
 * @param {View} [view]
 * @returns {{flagged: number, text: string}} `flagged` counts the marks in view, the headline's too.
 */
export function countMarks({ headline, sentences }, view = {}) {
  const own = sentences.filter((sentence) => sentence.in_article);
  const count = own.filter((sentence) => isMarked(sentence, view)).length;
  const inHeadline = isMarked(headline, view);
  const share = `${count} of ${own.length} ${own.length === 1 ? "sentence" : "sentences"}`;
  return { flagged: count + Number(inHeadline), text: `${inHeadline ? "The headline and " : ""}${share} marked` };
}

/**
 * The headline, if there is one, and the text.
 * @param {Report} report
 * @param {View} [view]
 */
export function annotate({ headline, sentences, text }, view = {}) {
  const article = document.createDocumentFragment();
  /** @type {Sentence[]} */
  const unexplained = [];
  const show = (/** @type {Sentence} */ sentence) => {
    if (!isMarked(sentence, view)) return [element("span", sentence.in_article ? "" : "aside", sentence.text)];
    if (view.reasons) unexplained.push(sentence);
    return [marked(sentence), label(sentence)];
  };
  const explain = () => unexplained.splice(0).map((each) => element("small", `reason ${each.type}`, reason(each)));

  if (headline) article.append(element("div", "headline", element("h3", "", ...show(headline)), ...explain()));
  const points = Array.from(text); // Offsets count code points, and JavaScript strings do not.
  sentences.forEach((sentence, index) => {
    const [[node, ...labels], next] = [show(sentence), sentences.at(index + 1)];
    node.dataset.sentence = String(index);
    node.tabIndex = -1;
    if (!sentence.in_article && (!next || next.in_article)) labels.push(badge("Set aside: not the article", SET_ASIDE));
    const gap = next ? points.slice(sentence.end, next.start).join("") : "\n";
    const reasons = gap.includes("\n") ? explain() : [];
    // A reason is a block, and so ends a line itself.
    article.append(node, ...labels, ...reasons, reasons.length || !next ? gap.replace(/^.*\r?\n/, "") : gap);
  });
  return article;
}

/** @param {number} index Of the sentence in `#article` to outline and scroll to. */
export function reveal(index) {
  conceal();
  const sentence = /** @type {HTMLElement} */ (byId("article").querySelector(`[data-sentence="${index}"]`));
  sentence.classList.add("current");
  sentence.scrollIntoView({ block: "center" });
  return sentence;
}

export function conceal() {
  byId("article").querySelector(".current")?.classList.remove("current");
}

/** @param {Sentence} sentence */
function marked(sentence) {
  const [mark, cut] = [element("mark", sentence.type ?? ""), cutter(sentence)];
  mark.classList.toggle("quoted", sentence.voice !== "writer");
  let position = sentence.start;
  for (const word of sentence.words) {
    mark.append(cut(position, word.start), element("b", "", cut(word.start, word.end)));
    position = word.end;
  }
  mark.append(cut(position));
  return mark;
}

/** @param {Sentence} sentence */
function label(sentence) {
  // Rounding must not turn an estimate into a certainty.
  const percent = Math.min(99, Math.round(sentence.bias * 100));
  const voice = sentence.voice === "writer" ? "" : `, ${sentence.voice}`;
  const meaning = `The model gives a chance of ${percent}% that this sentence is biased.`;
  return badge(`${typeOf(sentence).name}${voice} · ${percent}%`, meaning);
}

/**
 * @param {string} words
 * @param {string} title
 */
function badge(words, title) {
  return Object.assign(element("small", "label", words), { title });
}

/** @param {string} text Whether it is one or more web addresses, and nothing else. */
export function isOnlyAddress(text) {
  const words = text.trim().split(/\s+/);
  return words.every((word) => /^[<"“]?(?:https?:\/\/|www\.|[\w.-]+\.[a-z]{2,}\/)/i.test(word));
}
