// Says what each type of bias is, and why a sentence is marked.

/** @import {BiasType, Sentence} from "./api.js" */

/**
 * `does` takes the words responsible, which may be none. It is as in `cli/terminal.py`.
 * @type {Record<BiasType, {name: string, meaning: string, does: (words: string) => string}>}
 */
export const TYPES = {
  loaded_language: {
    name: "Loaded language",
    meaning: "Words that judge, where a plain word would do.",
    does: (words) => `passes judgement${words && ` with ${words}`}, where plainer words would do`,
  },
  framing: {
    name: "Framing",
    meaning: "One reading of events, presented as the fact.",
    does: (words) => `presents one reading of events as the fact${words && `, with ${words}`}`,
  },
  informational: {
    name: "Selective detail",
    meaning: "A one-sided fact or quotation that may sway your view.",
    does: (words) => `brings in a one-sided detail that may sway your view${words && `: ${words}`}`,
  },
  source_restriction: {
    name: "Weak sourcing",
    meaning: "A contested claim with an unnamed or vague source.",
    does: (words) => `rests a contested claim on an unnamed or vague source${words && `: ${words}`}`,
  },
};

const LIST = new Intl.ListFormat("en-GB");

/** @param {Sentence} sentence A flagged one, which always has a type. */
export function typeOf(sentence) {
  return TYPES[/** @type {BiasType} */ (sentence.type)];
}

/**
 * @param {Sentence} sentence
 * @returns {(start: number, end?: number) => string} Takes the report's offsets.
 */
export function cutter(sentence) {
  const points = Array.from(sentence.text); // Offsets count code points, and JavaScript strings do not.
  return (start, end = sentence.end) => points.slice(start - sentence.start, end - sentence.start).join("");
}

/** @param {Sentence} sentence A flagged one. */
export function reason(sentence) {
  const cut = cutter(sentence);
  const words = LIST.format(sentence.words.map(({ start, end }) => `“${cut(start, end)}”`));
  const speaker = sentence.speaker ? `speaker (${sentence.speaker})` : "speaker";
  const who = sentence.voice === "writer" ? "writer" : speaker;
  return `The ${who} ${typeOf(sentence).does(words)}.`;
}
