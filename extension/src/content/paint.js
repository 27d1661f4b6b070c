// Shows ranges on the page as CSS Custom Highlights, which leave its nodes alone. marks.css styles the names used here.

/* exported Paint */
var Paint = (() => {
  const PREFIX = "prism-";
  const IS_FIREFOX = chrome.runtime.getURL("").startsWith("moz-");
  const PRIORITY = { current: 0, sentence: 1, words: 2 };

  /**
   * The selectors that marks.css has been inserted for.
   * @type {Set<string>}
   */
  const styled = new Set();

  /**
   * @param {Located[]} marks
   * @param {(mark: Located) => boolean} isDisputed
   */
  function marks(marks, isDisputed) {
    const groups = Map.groupBy(marks, (mark) =>
      isDisputed(mark) ? "disputed" : `${mark.sentence.type}${mark.sentence.voice === "writer" ? "" : "-quoted"}`,
    );
    // Every name is set, because Firefox does not let a content script list those that are there.
    for (const name of ["disputed", ...Object.keys(Wording.TYPES).flatMap((type) => [type, `${type}-quoted`])]) {
      const group = groups.get(name) ?? [];
      set(name, group.flatMap(({ ranges }) => ranges), PRIORITY.sentence);
      if (name !== "disputed") set(`words-${name}`, group.flatMap(({ words }) => words), PRIORITY.words);
    }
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
    new Set(ranges.map(selectorFor)).forEach(style);
  }

  /** Gets the usual styles while the server reads, so that the first marks do not wait for them. */
  function prepare() {
    style(IS_FIREFOX ? "*" : "p");
  }

  /** @param {string} selector */
  function style(selector) {
    if (styled.has(selector)) return;
    styled.add(selector);
    Link.tell({ kind: "style", selector }).then((isInserted) => isInserted || styled.delete(selector));
  }

  /**
   * A rule for every element makes Chromium restyle the whole page in one long task, so we name the element that the
   * text inherits its highlights from. In Firefox text in a shadow root inherits none.
   * @param {Range} range
   */
  function selectorFor({ commonAncestorContainer: node }) {
    if (IS_FIREFOX) return "*";
    const around = [node, ...Reading.ancestors(node)].filter((each) => each instanceof Element);
    const outside = around.filter((element) => element.getRootNode() === document);
    if (outside.some(({ localName }) => localName === "p")) return "p";
    const { localName, classList } = outside[0] ?? document.documentElement;
    return CSS.escape(localName) + (classList.length ? `.${CSS.escape(classList[0])}` : "");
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

  return { prepare, marks, current, scrollTo };
})();
