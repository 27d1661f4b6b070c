// Shows ranges on the page as CSS Custom Highlights, which leave its nodes alone. marks.css styles the names used here.

/* exported Paint */
var Paint = (() => {
  const PREFIX = "prism-";
  const PRIORITY = { current: 0, sentence: 1, words: 2 };

  /** @param {Located[]} marks */
  function marks(marks) {
    clear();
    for (const { sentence, ranges, words } of marks) {
      const voice = sentence.quoted ? "-quoted" : "";
      add(`${sentence.type}${voice}`, ranges, PRIORITY.sentence);
      add(`words-${sentence.type}${voice}`, words, PRIORITY.words);
    }
  }

  /**
   * Shades the sentence that the reader has asked to see.
   * @param {Range[]} ranges
   */
  function current(ranges) {
    CSS.highlights.delete(`${PREFIX}current`);
    add("current", ranges, PRIORITY.current);
  }

  function clear() {
    // Firefox does not let a content script iterate over the registry, but does allow forEach.
    CSS.highlights.forEach((_, name) => name.startsWith(PREFIX) && CSS.highlights.delete(name));
  }

  /**
   * @param {string} name
   * @param {Range[]} ranges
   * @param {number} priority
   */
  function add(name, ranges, priority) {
    if (!ranges.length) return;
    const highlight = CSS.highlights.get(PREFIX + name) ?? new Highlight();
    highlight.priority = priority;
    for (const range of ranges) highlight.add(range);
    CSS.highlights.set(PREFIX + name, highlight);
  }

  /**
   * Brings a range to the middle of the window. scrollIntoView takes only elements, and one can be a whole article.
   * @param {Range} range
   */
  function scrollTo(range) {
    /** @type {(top: number, height: number) => number} */
    const distance = (top, height) => {
      const box = range.getBoundingClientRect();
      return box.top - top - Math.max(0, (height - box.height) / 2);
    };
    for (const element of Reading.ancestors(range.startContainer)) {
      if (element === document.scrollingElement || !/auto|scroll/.test(getComputedStyle(element).overflowY)) continue;
      const { top, height } = element.getBoundingClientRect();
      element.scrollBy({ top: distance(top, height), behavior: "instant" });
    }
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    scrollBy({ top: distance(0, innerHeight), behavior: calm ? "instant" : "smooth" });
  }

  return { marks, current, clear, scrollTo };
})();
