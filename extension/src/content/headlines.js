// Divides an endless page into its stories, by their headlines.

/**
 * @typedef {object} Part One story's part of the page.
 * @property {string} headline
 * @property {Element[]} elements
 * @property {boolean} isTitled Whether the page's title names it.
 */

/* exported Headlines */
var Headlines = (() => {
  /** With fewer paragraphs of prose, it is a teaser. */
  const MIN_PARAGRAPHS = 2;

  /**
   * @param {boolean} isEndless Whether the page is known to hold several stories.
   * @returns {Part[]} None, unless there are several.
   */
  function divide(isEndless) {
    const headings = Array.from(document.querySelectorAll("h1, h2")).filter((each) => each.checkVisibility() && textOf(each));
    const [h1s, title] = [headings.filter(isH1), Fold.text(document.title)];
    // The site's name may be a heading too, and is in the title.
    const [titled] = headings
      .filter((each) => title.includes(Fold.text(textOf(each))))
      .sort((a, b) => textOf(b).length - textOf(a).length);
    const model = titled ?? h1s.find((each) => each.closest("article")) ?? h1s[0];
    if (!model) return [];
    const kin = headings.filter((each) => isAlike(each, model) && (each === model || textOf(each) !== textOf(model)));
    const blocks = kin.map((heading) => widest(heading, kin));
    const areWrapped = isH1(model) && blocks.every((block) => isAlike(block, blocks[0]) && !kin.includes(block));
    // Unwrapped headlines look like one article's subheadings, until the page takes a later one for its title.
    const areLoose = (isH1(model) || !h1s.length) && (isEndless || (hasMoved() && kin.indexOf(titled) > 0));

    /** @param {Map<Element, Element[]>} byHeading */
    const parts = (byHeading) =>
      Array.from(byHeading)
        .filter(([heading, elements]) => heading === titled || isStory(elements))
        .map(([heading, elements]) => ({ headline: textOf(heading), elements, isTitled: heading === titled }));
    const byArticle = articles(isH1(model) ? h1s : kin, model);
    const divisions = [
      byArticle.has(model) ? parts(byArticle) : [],
      areWrapped || areLoose ? parts(new Map(kin.map((each, i) => [each, areWrapped ? [blocks[i]] : run(blocks[i], kin)]))) : [],
    ];
    return divisions.find((each) => each.length > 1) ?? [];
  }

  /** Whether the page has changed its address since it was loaded. */
  function hasMoved() {
    const loaded = URL.parse(performance.getEntriesByType("navigation")[0]?.name ?? location.href);
    return loaded?.pathname !== location.pathname || loaded.search !== location.search;
  }

  /**
   * Each outermost <article> that has a headline. One inside another is a post or a comment.
   * @param {Element[]} headings
   * @param {Element} model It stands for its own article, which may have other headings.
   */
  function articles(headings, model) {
    const groups = Map.groupBy(headings, (each) => each.closest("article"));
    /** @type {Map<Element, Element[]>} */
    const found = new Map();
    for (const [article, own] of groups) {
      const isNested = [...groups.keys()].some((other) => other !== article && other?.contains(article));
      if (article && !isNested) found.set(own.includes(model) ? model : own[0], [article]);
    }
    return found;
  }

  /**
   * The largest element that holds this heading and none of the others.
   * @param {Element} element
   * @param {Element[]} headings
   * @returns {Element}
   */
  function widest(element, headings) {
    const parent = element.parentElement;
    return parent && headings.filter((each) => parent.contains(each)).length === 1 ? widest(parent, headings) : element;
  }

  /**
   * An element and those that follow it, up to the next heading.
   * @param {Element} first
   * @param {Element[]} headings
   */
  function run(first, headings) {
    const elements = [first];
    for (let next = first.nextElementSibling; next; next = next.nextElementSibling) {
      if (headings.some(next.contains, next)) break;
      elements.push(next);
    }
    return elements;
  }

  /** @param {Element[]} elements */
  function isStory(elements) {
    const paragraphs = elements.flatMap((each) => (each.localName === "p" ? [each] : [...each.querySelectorAll("p")]));
    return paragraphs.filter((each) => Reading.isProse(textOf(each))).length >= MIN_PARAGRAPHS;
  }

  /** @type {(a: Element, b: Element) => boolean} */
  const isAlike = (a, b) => a.localName === b.localName && a.className === b.className;
  /** @param {Element} element */
  const isH1 = (element) => element.localName === "h1";
  /** @param {Element} element */
  const textOf = (element) => (element.textContent ?? "").replace(/\s+/g, " ").trim();

  return { divide, hasMoved };
})();
