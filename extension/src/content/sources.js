// What an analysis is of: the page's article, which may grow, or a selection.

/**
 * @typedef {object} Source
 * @property {Range | null} within Where its sentences lie, if not anywhere on the page.
 * @property {ShadowRoot[]} roots Those in which new text may appear.
 * @property {Story | null} story The one that was last analysed.
 * @property {boolean} isEndless Whether the page holds several stories.
 * @property {(ask: AskForSentences, signal: AbortSignal, wanted: Wanted) => Promise<Reports | null>} analyze
 * @property {(signal: AbortSignal) => Promise<boolean>} hasChanged Whether it differs from what was last sent.
 *
 * @typedef {object} Wanted
 * @property {boolean} onlyIfNew
 * @property {(report: import("../protocol.js").Report) => Promise<void>} [onOpening] Gets the first screen's marks early.
 *
 * @typedef {import("../protocol.js").Report[]} Reports The first is the article's. Others have an endless page's other text.
 * @typedef {(body: Record<string, unknown>) => Promise<import("../protocol.js").Report>} AskForSentences
 */

/* exported Reported */
var Reported = {
  /**
   * All that a report rests on. A further request with anything less would be another article's, and be read anew.
   * @param {import("../protocol.js").Report} report
   */
  article: ({ text, title, url, quotations }) => ({ text, title, url, quotations }),

  /** @param {import("../protocol.js").Report} report */
  isWhole: ({ sentences, summary }) => sentences.length >= summary.sentences,
};

/* exported ArticleSource */
/** @implements {Source} */
var ArticleSource = class {
  within = null;
  /** @type {ShadowRoot[]} */
  roots = [];
  /** @type {Story | null} */
  story = null;
  #stories = new Stories();
  /** @type {Captured & {story: Story} | null} */
  #sent = null;
  /** The paragraphs of the page at the last answer, folded. */
  #known = new Set();
  /**
   * Each story that has been the article, with its paragraphs folded.
   * @type {Map<Story, {article: Record<string, unknown>, body: Set<string>}>}
   */
  #read = new Map();
  /**
   * From the first article found: its body's markup, and the prose that was no part of it.
   * @type {{look: string | undefined, clutter: Set<string>} | null}
   */
  #first = null;

  get isEndless() {
    return this.#stories.areSeveral;
  }

  /** @type {Source["analyze"]} */
  async analyze(ask, signal, { onlyIfNew, onOpening }) {
    const captured = await this.#capture(signal);
    if (!captured) return null;
    const { page, onScreen, paragraphs, roots, story } = captured;
    this.roots = roots;
    const isSameStory = story === this.story && page.title === this.#sent?.page.title;
    if (onlyIfNew && isSameStory && paragraphs.every(({ folded }) => this.#known.has(folded))) return null;
    this.#sent = captured;
    const reports = [await ask({ ...page, first: onOpening && onScreen })];
    if (!Reported.isWhole(reports[0])) {
      await onOpening?.(reports[0]);
      reports[0] = await ask(Reported.article(reports[0]));
    }
    if (reports[0].status === "ok") {
      const { inside, outside } = await Pace.run(ArticleSource.#divide(paragraphs, reports[0].text), signal);
      const { look, clutter } = (this.#first ??= {
        look: Align.commonest(inside.map(({ look }) => look)),
        clutter: new Set(outside.map(({ folded }) => folded)),
      });
      this.#read.set(story, { article: Reported.article(reports[0]), body: new Set(inside.map(({ folded }) => folded)) });
      // The server finds one article. The other stories of an endless page are marked, but have no say in its stance.
      const passed = [...this.#read.values()].filter(({ body }) => outside.some(({ folded }) => body.has(folded)));
      for (const { article } of passed) reports.push(await ask(article));
      const rest = outside.filter(
        (each) => each.look === look && !clutter.has(each.folded) && !passed.some(({ body }) => body.has(each.folded)),
      );
      if (rest.length) reports.push(await ask({ text: rest.map(({ text }) => text).join("\n\n") }));
    }
    [this.story, this.#known] = [story, new Set(paragraphs.map(({ folded }) => folded))];
    return reports;
  }

  /** @type {Source["hasChanged"]} */
  async hasChanged(signal) {
    return (await this.#capture(signal))?.page.html !== this.#sent?.page.html;
  }

  /**
   * While the page's address is of something that we cannot find on it, we keep to what we had.
   * @param {AbortSignal} signal
   */
  async #capture(signal) {
    const focus = this.#stories.focus();
    return focus ? { ...(await Pace.run(Capture.page(focus), signal)), story: focus.story } : this.#sent;
  }

  /**
   * @param {Captured["paragraphs"]} paragraphs
   * @param {string} text
   */
  static *#divide(paragraphs, text) {
    const article = Fold.text(text);
    /** @type {Record<"inside" | "outside", Captured["paragraphs"]>} */
    const divided = { inside: [], outside: [] };
    for (const paragraph of paragraphs) {
      yield;
      divided[article.includes(paragraph.folded) ? "inside" : "outside"].push(paragraph);
    }
    return divided;
  }
};

/* exported SelectionSource */
/** @implements {Source} */
var SelectionSource = class {
  /** @type {ShadowRoot[]} */
  roots = [];
  /** @type {Range | null} */
  within = null;
  story = null;
  isEndless = false;
  #text;

  /** @param {string} browsersCopy It has lost its line breaks, so the page's own selection is better. */
  constructor(browsersCopy) {
    const selection = getSelection();
    // The browser's copy of a long selection is cut short.
    const isInPage = selection?.rangeCount && Fold.text(String(selection)).startsWith(Fold.text(browsersCopy));
    this.#text = (isInPage ? String(selection) : browsersCopy).toWellFormed();
    if (!isInPage) return;
    // A selection inside a shadow root is reported as collapsed.
    if (!selection.getRangeAt(0).collapsed) this.within = selection.getRangeAt(0).cloneRange();
    // It would be painted over the marks.
    selection.removeAllRanges();
  }

  /** @type {Source["analyze"]} */
  async analyze(ask, _, { onlyIfNew }) {
    return onlyIfNew ? null : [await ask({ text: this.#text })];
  }

  async hasChanged() {
    return false;
  }
};
