// Shows ranges on the page as CSS Custom Highlights, which leave its nodes alone. marks.css styles the names used here.

/* exported Paint */
var Paint = (() => {
  const PREFIX = "prism-";
  const PRIORITY = { current: 0, sentence: 1, words: 2 };

  /**
   * @param {Located[]} marks
   * @param {(mark: Located) => boolean} isDisputed
   */
  function marks(marks, isDisputed) {
    /** @type {Map<string, Range[]>} */
    const wanted = new Map();
    /** @type {(name: string, ranges: Range[]) => void} */
    const add = (name, ranges) => void (wanted.get(name)?.push(...ranges) ?? wanted.set(name, [...ranges]));
    for (const mark of marks) {
      const name = `${mark.sentence.type}${mark.sentence.quoted ? "-quoted" : ""}`;
      add(isDisputed(mark) ? "disputed" : name, mark.ranges);
      if (!isDisputed(mark)) add(`words-${name}`, mark.words);
    }
    // Firefox does not let a content script iterate over the registry, but does allow forEach.
    CSS.highlights.forEach((_, key) => key.startsWith(PREFIX) && key !== `${PREFIX}current` && add(key.slice(PREFIX.length), []));
    for (const [name, ranges] of wanted) set(name, ranges, name.startsWith("words") ? PRIORITY.words : PRIORITY.sentence);
  }

  /**
   * Shades the sentence that the reader has asked to see.
   * @param {Range[]} ranges
   */
  function current(ranges) {
    set("current", ranges, PRIORITY.current);
  }

  /**
   * @param {string} name
   * @param {Range[]} ranges
   * @param {number} priority
   */
  function set(name, ranges, priority) {
    if (!ranges.length) return void CSS.highlights.delete(PREFIX + name);
    const highlight = new Highlight();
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

  return { marks, current, scrollTo };
})();
