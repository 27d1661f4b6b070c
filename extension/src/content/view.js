// All that the reader sees of one analysis: marks, card, panel and badge.

/**
 * @typedef {object} Pointer How the panel's sections point at a sentence, which they name by its key.
 * @property {(key: string) => boolean} isOnPage
 * @property {(key: string, opener: HTMLElement) => void} reveal
 */

/* exported View */
var View = class {
  /** @type {Map<string, Located>} */
  #located = new Map();
  /** @type {string[]} */
  #hiddenTypes = [];
  #showsMarks = true;
  /** @type {Element | null} Why the results are incomplete, if they are. */
  #setback = null;
  #progress = "";
  #listing = new AbortController();
  /** @type {Pointer} */
  #pointer = {
    isOnPage: (key) => Boolean(this.#located.get(key)?.ranges.length),
    reveal: (key, opener) => this.#reveal(key, opener),
  };
  #corrections = new Corrections(() => this.#draw());
  #topics = new Topics(this.#pointer);
  #sentences = new Sentences(this.#pointer);
  #card;
  #library;
  /** @type {Element[]} */
  #footer;
  #panel;

  /**
   * @param {import("../protocol.js").Command} command
   * @param {AbortSignal} signal Takes everything off the page.
   * @param {() => void} onClose
   */
  constructor({ trigger, panelCss, always }, signal, onClose) {
    const { make, button } = Elements;
    this.#card = new Card(signal, this.#corrections, () => this.#panel.mount());
    this.#panel = new Panel(panelCss, this.#card.element, { onClose, onBlur: () => this.#conceal() });
    this.#library = new Library(signal);
    const settings = button({ class: "link" }, () => Link.tell({ kind: "settings" }), "Settings");
    this.#footer = [
      ...(trigger === "selection" ? [] : [this.#library.element]),
      make("div", { class: "row" }, always !== null && View.#alwaysSwitch(always), settings),
      make("p", { class: "muted caveat" }, Wording.CAVEAT),
    ];
    signal.addEventListener("abort", () => {
      this.#clear();
      this.#panel.remove();
      this.#badge("", "");
    });
  }

  get isOpen() {
    return this.#panel.isOpen;
  }

  open() {
    if (!this.#located.size) {
      this.#panel.matchTheme(document.querySelector("article p, main p") ?? document.body ?? document.documentElement);
    }
    this.#panel.open();
  }

  /** @param {Notice} notice */
  showProgress(notice) {
    if (this.#progress === notice.title) return;
    this.#progress = notice.title;
    const element = Elements.notice(notice);
    element.classList.add("working");
    if (!this.#located.size) this.#panel.fill({ body: [element], footer: [], count: "", announcement: notice.title });
    else if (notice === Wording.STAGES.analyzing) this.#panel.showRefreshing();
    else this.#showSetback(element);
    if (this.isOpen && !this.#located.size) this.#badge("…", notice.title);
  }

  /**
   * Marks that are there stay, as they are still right.
   * @param {import("../protocol.js").Failure} failure
   * @param {() => void} onRetry
   */
  showFailure(failure, onRetry) {
    const pair = () => Link.tell({ kind: "settings" });
    const needsPairing = failure.code === "not_paired" || failure.code === "pairing_lost";
    const notice = Wording.failure(failure);
    const element = Elements.notice(
      notice,
      needsPairing && Elements.button({ class: "action" }, pair, "Open settings"),
      View.#retryButton(onRetry),
    );
    this.#progress = "";
    if (!this.#located.size) return this.#showInstead(element, notice.title, "!");
    this.#topics.giveUp();
    this.#showSetback(element);
  }

  /**
   * @param {Notice} notice Why there is nothing to mark.
   * @param {() => void} onRetry
   */
  showNothing(notice, onRetry) {
    this.#showInstead(Elements.notice(notice, View.#retryButton(onRetry)), notice.title, "");
  }

  /**
   * Comes before the marks are shown, so that one that was rejected does not appear for a moment.
   * @param {Reports} reports
   * @param {AbortSignal} signal
   */
  recallCorrections(reports, signal) {
    return this.#corrections.recall(reports, signal);
  }

  /**
   * @param {Located[]} located
   * @param {string[]} hiddenTypes
   */
  async showSentences(located, hiddenTypes) {
    const found = located.filter(({ ranges }) => ranges.length);
    const sample = found[found.length >> 1]?.ranges[0].startContainer.parentElement;
    if (sample) this.#panel.matchTheme(sample);
    this.#located = new Map(located.map((each) => [each.key, each]));
    this.#hiddenTypes = hiddenTypes;
    this.#library.follow(located[0]?.report);
    await Promise.all([this.#draw(), this.#panel.keepClearOf(found.map(({ ranges }) => ranges[0]))]);
  }

  /** @param {import("../protocol.js").Report} report */
  showStance(report) {
    this.#panel.keepingFocus(() => this.#topics.show(report));
  }

  /** Takes down what was said about the last story. */
  forgetStory() {
    this.#topics.reset();
    this.#library.closePerspectives();
  }

  /** Takes down the notice of a wait or a failure that is over. */
  showRecovered() {
    this.#progress = "";
    this.#library.forgetFailure();
    if (this.#setback) this.#showSetback(null);
  }

  toggleMarks() {
    this.#showsMarks = !this.#showsMarks;
    this.#conceal();
    this.#draw();
  }

  /** @param {Element | null} element */
  #showSetback(element) {
    this.#setback = element;
    this.#draw();
  }

  /**
   * @param {Element} element
   * @param {string} title
   * @param {string} badge
   */
  #showInstead(element, title, badge) {
    this.#clear();
    this.#panel.keepClearOf([]);
    this.#panel.fill({ body: [element], footer: [], count: "", announcement: title });
    this.#panel.setCollapsed(false);
    this.#badge(badge, title);
  }

  /** The marks come first, and the list in later tasks. Resolves when it is drawn, or overtaken by another. */
  async #draw() {
    const located = [...this.#located.values()];
    if (!located.length) return;
    const flagged = located.filter(({ sentence }) => sentence.flagged);
    const marks = flagged.filter(({ sentence }) => !this.#hiddenTypes.includes(sentence.type ?? ""));
    /** @param {Located} mark */
    const isDisputed = (mark) => this.#corrections.has(mark);
    Paint.marks(this.#showsMarks ? marks : [], isDisputed);
    this.#card.setMarks(this.#showsMarks ? marks : []);

    const count = marks.filter((mark) => !this.#corrections.isRejected(mark)).length;
    const heading = Wording.count(count, located.length) + (this.#showsMarks ? "" : " · hidden");
    // A "0" on the icon would read as a clean bill of health.
    if (this.#setback?.querySelector(".retry")) this.#badge("!", this.#setback.firstChild?.textContent ?? "");
    else this.#badge(count ? String(count) : "", heading);
    this.#listing.abort();
    const { signal } = (this.#listing = new AbortController());
    const about = { heading, isDisputed, hidden: flagged.length - marks.length, sensitivity: located[0].report.sensitivity };
    await Pace.run(this.#sentences.show(marks, about), signal).catch((error) => signal.aborted || Promise.reject(error));
    if (signal.aborted) return;
    this.#panel.fill({
      body: [...(this.#setback ? [this.#setback] : []), this.#topics.element, this.#sentences.element],
      footer: this.#footer,
      count: `${count} marked`,
      announcement: this.#setback?.firstChild?.textContent ?? heading,
    });
  }

  #clear() {
    this.#listing.abort();
    [this.#located, this.#setback, this.#progress] = [new Map(), null, ""];
    this.#topics.reset();
    this.#card.setMarks([]);
    this.#conceal();
    Paint.marks([], () => false);
  }

  /** @type {Pointer["reveal"]} */
  #reveal(key, opener) {
    this.#conceal();
    const target = this.#located.get(key);
    if (!target?.ranges.length) return;
    Paint.current(target.ranges);
    Paint.scrollTo(target.ranges[0]);
    const { flagged, type } = target.sentence;
    if (flagged && !this.#hiddenTypes.includes(type ?? "")) this.#card.show(target, { opener });
  }

  #conceal() {
    Paint.current([]);
    this.#card.hide();
  }

  /**
   * @param {string} text
   * @param {string} title
   */
  #badge(text, title) {
    Link.tell({ kind: "badge", text, title });
  }

  /** @param {() => void} onRetry */
  static #retryButton(onRetry) {
    return Elements.button({ class: "action retry" }, onRetry, "Try again");
  }

  /** @param {boolean} on */
  static #alwaysSwitch(on) {
    const toggle = async () => {
      on = (await Link.tell({ kind: "always", on: !on })) === true;
      element.ariaChecked = String(on);
    };
    const attributes = { class: "switch", role: "switch", "aria-checked": String(on) };
    const element = Elements.toggle(attributes, toggle, "Always on this site");
    return element;
  }
};
