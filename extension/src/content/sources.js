// What an analysis is of: the page's article, which may grow, or a selection.

/**
 * @typedef {object} Source
 * @property {Range | null} within Where its sentences lie, if not anywhere on the page.
 * @property {ShadowRoot[]} roots Those in which new text may appear.
 * @property {(ask: AskForSentences, signal: AbortSignal, onlyIfNew: boolean) => Promise<Reports | null>} analyze
 * @property {(signal: AbortSignal) => Promise<boolean>} hasChanged Whether it differs from what was last sent.
 *
 * @typedef {import("../protocol.js").Report[]} Reports The first is the article's. A second has text that follows it.
 * @typedef {(body: Record<string, unknown>) => Promise<import("../protocol.js").Report>} AskForSentences
 */

/* exported ArticleSource */
/** @implements {Source} */
var ArticleSource = class {
  within = null;
  /** @type {ShadowRoot[]} */
  roots = [];
  #sentHtml = "";
  /** The paragraphs of the page at the last answer, folded. */
  #known = new Set();
  /**
   * From the first article found: the page's headlines, its body's markup, and the prose that was no part of it.
   * @type {{headlines: Set<string | null>, look: string | undefined, clutter: Set<string>} | null}
   */
  #first = null;

  /** @type {Source["analyze"]} */
  async analyze(ask, signal, onlyIfNew) {
    const headlines = new Set(Array.from(document.querySelectorAll("article h1"), (h1) => h1.textContent));
    const { page, paragraphs, roots } = await Pace.run(Capture.page(this.#laterStories()), signal);
    this.roots = roots;
    if (onlyIfNew && paragraphs.every(({ folded }) => this.#known.has(folded))) return null;
    this.#sentHtml = page.html;
    const reports = [await ask(page)];
    if (reports[0].status === "ok") {
      const { inside, outside } = await Pace.run(ArticleSource.#divide(paragraphs, reports[0].text), signal);
      const { look, clutter } = (this.#first ??= {
        headlines,
        look: Align.commonest(inside.map(({ look }) => look)),
        clutter: new Set(outside.map(({ folded }) => folded)),
      });
      // The server finds one article, and an endless page goes on with more paragraphs of the same kind.
      const rest = outside.filter((each) => each.look === look && !clutter.has(each.folded));
      if (rest.length) reports.push(await ask({ text: rest.map(({ text }) => text).join("\n\n") }));
    }
    this.#known = new Set(paragraphs.map(({ folded }) => folded));
    return reports;
  }

  /** @type {Source["hasChanged"]} */
  async hasChanged(signal) {
    return (await Pace.run(Capture.page(this.#laterStories()), signal)).page.html !== this.#sentHtml;
  }

  /** Stories that were loaded under the first. Their sentences are marked, but they have no say in its stance. */
  #laterStories() {
    const headlines = Array.from(document.querySelectorAll("article h1"));
    const ours = headlines.filter((h1) => this.#first?.headlines.has(h1.textContent));
    const stories = ours.length ? headlines.map((h1) => h1.closest("article") ?? h1) : [];
    return new Set(stories.filter((story) => !ours.some((h1) => story.contains(h1))));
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
  async analyze(ask, _, onlyIfNew) {
    return onlyIfNew ? null : [await ask({ text: this.#text })];
  }

  async hasChanged() {
    return false;
  }
};
