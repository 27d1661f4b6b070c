// What the reader sees first: the page's headline, and how far into the article the window reaches.

/** @typedef {{element: Element, text: string}} Displayed An element, and the text that it shows. */

/* exported Opening */
var Opening = (() => {
  /** A shorter heading is a site's or a section's name. */
  const MIN_HEADLINE_WORDS = 3;
  /** The share of a declared title that its headline makes up, beside the site's name. */
  const MIN_TITLE_SHARE = 1 / 3;
  /** For a standfirst, or a paragraph that is marked up unlike the rest. */
  const SPARE_SENTENCES = 2;

  /**
   * The one that the page shows. Its tags give it with the site's name, or give another, written for search engines.
   * @param {Displayed[]} headings
   * @param {string[]} titles Those that the page declares.
   * @param {string} siteName
   * @returns {Displayed | undefined}
   */
  function headline(headings, titles, siteName) {
    const declared = titles.map(Fold.text);
    const candidates = headings
      .filter(({ text }) => text !== siteName)
      .map((heading) => ({ ...heading, folded: Fold.text(heading.text), isH1: heading.element.localName === "h1" }));
    const [repeated] = candidates
      .filter(({ folded }) => declared.some((title) => title.includes(folded) && folded.length > title.length * MIN_TITLE_SHARE))
      .sort((a, b) => b.folded.length - a.folded.length || Number(b.isH1) - Number(a.isH1));
    const others = candidates.filter(({ isH1, text, folded }) => {
      return isH1 && text.split(" ").length >= MIN_HEADLINE_WORDS && !declared.some((title) => title.includes(folded));
    });
    return repeated ?? (new Set(others.map(({ folded }) => folded)).size === 1 ? others[0] : undefined);
  }

  /**
   * About how many of the article's sentences begin above the bottom of the window. Too many delay the first marks, and
   * with too few the last ones on the screen come with the rest of the article's.
   * @param {Displayed[]} blocks
   * @param {Element | undefined} headline What comes before it is not the article.
   * @returns {Steps<number | undefined>} Undefined if the window reaches to the end.
   */
  function* sentences(blocks, headline) {
    const measured = [];
    for (const { element, text } of blocks) {
      yield;
      const isAbove = headline?.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_PRECEDING;
      const mayBeText = Reading.isProse(text) || (element.matches("p, li, h2, h3") && !element.querySelector("a"));
      if (isAbove || !text || !mayBeText || element.closest("nav, aside, figure")) continue;
      const { top, height } = element.getBoundingClientRect();
      measured.push({ element, text, look: Reading.look(element), seen: Math.min(1, (innerHeight - top) / (height || 1)) });
    }
    if (measured.every(({ seen }) => seen === 1)) return undefined;

    // Only the server knows which blocks are the article's. Most of a page's prose is, and what stands among that.
    const bodyLook = Align.commonest(measured.filter(({ text }) => Reading.isProse(text)).map(({ look }) => look));
    const reached = measured.filter(({ seen }) => seen > 0);
    const body = reached.filter(({ look }) => look === bodyLook);
    const parents = new Set(body.map(({ element }) => element.parentElement));
    const counted = body.length
      ? reached.slice(reached.indexOf(body[0])).filter(({ element }) => [...parents].some((each) => each?.contains(element)))
      : reached;
    const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });
    return counted.reduce((sum, { text, seen }) => sum + Math.ceil(seen * [...segmenter.segment(text)].length), SPARE_SENTENCES);
  }

  return { headline, sentences };
})();
