// Reduces text to a form in which the page and the server's report agree. Needs no DOM.

/* exported Fold */
var Fold = (() => {
  /** What extraction adds, drops or recomposes: white space, soft hyphens, joiners, controls, accents, broken pairs. */
  const IGNORED = /[\s\p{C}\p{M}\ufffd]/gu;

  /**
   * Each code point is folded alone, so the result does not depend on where the page divides its text nodes.
   * @param {string} character
   */
  function point(character) {
    if (character < "\x7f") return character > " " ? character : "";
    return character.normalize("NFKD").replace(IGNORED, "");
  }

  /** @param {string} original */
  function text(original) {
    // The same as folding each code point, and many times quicker on English.
    return original.replace(/\s+/g, "").replace(/[^!-~]/gu, point);
  }

  /**
   * Where a span of code points lies in the folded form of a text, in UTF-16 units.
   * @param {string} original
   * @param {number} start
   * @param {number} end
   * @returns {import("../protocol.js").Span}
   */
  function span(original, start, end) {
    const folded = Array.from(original, point);
    return { start: folded.slice(0, start).join("").length, end: folded.slice(0, end).join("").length };
  }

  /**
   * The reverse: which UTF-16 units of the original make up a span of its folded form.
   * @param {string} original
   * @param {import("../protocol.js").Span} span
   * @returns {import("../protocol.js").Span}
   */
  function unfold(original, { start, end }) {
    const found = { start: 0, end: 0 };
    let [units, folded] = [0, 0];
    for (const character of original) {
      const length = point(character).length;
      // An accent or an emoji's modifier stays with the character before it.
      if (folded >= end && (length || !/\p{M}/u.test(character))) break;
      if (folded <= start) found.start = units;
      units += character.length;
      folded += length;
    }
    found.end = units;
    return found;
  }

  return { text, span, unfold };
})();
