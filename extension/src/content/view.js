// All that the reader sees of one analysis: marks, card, panel and badge.

/**
 * @typedef {object} Pointer How the panel's sections point at a sentence, which they name by its key.
 * @property {(key: string) => boolean} isOnPage
 * @property {(key: string, opener: HTMLElement) => void} reveal
 * @property {(keys: string[], onStep: (place: string) => void) => (opener: HTMLElement) => void} stepper Makes a function
 *   that reveals the next of these at each call, and tells which it is.
 */

/* exported View */
var View = class {
  /** @type {Map<string, Located>} */
  #located = new Map();
  /** @type {Omit<SettingValues, "sensitivity">} */
  #settings = { hiddenTypes: [], marksQuoted: false };
  #showsMarks = true;
  /** @type {Element | null} Why the results are incomplete, if they are. */
  #setback = null;
  #progress = "";
  #waiting = new Waiting();
  #listing = new AbortController();
  /** @type {Pointer} */
  #pointer = {
    isOnPage: (key) => Boolean(this.#located.get(key)?.ranges.length),
    reveal: (key, opener) => this.#reveal(key, opener),
    stepper: (keys, onStep) => this.#stepper(keys, onStep),
  };
  #corrections = new Corrections(() => this.#draw());
  #topics = new Topics(this.#pointer);
  #voices = new Voices(this.#pointer);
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

  /** @param {Wait} notice */
  showProgress(notice) {
    const isRefresh = this.#located.size > 0 && notice === Wording.STAGES.analyzing;
    if (!isRefresh) this.#waiting.show(notice);
    if (this.#progress === notice.title) return;
    this.#progress = notice.title;
    const { element } = this.#waiting;
    if (!this.#located.size) this.#panel.fill({ body: [element], footer: [], count: "", announcement: notice.title });
    else if (isRefresh) this.#panel.showRefreshing();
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
   * @param {SettingValues} settings
   */
  async showSentences(located, settings) {
    const found = located.filter(({ ranges }) => ranges.length);
    const sample = found[found.length >> 1]?.ranges[0].startContainer.parentElement;
    if (sample) this.#panel.matchTheme(sample);
    this.#located = new Map(located.map((each) => [each.key, each]));
    this.#settings = settings;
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
    this.#voices.reset();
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
    const [{ report }] = located;
    const { marksQuoted } = this.#settings;
    const lines = located.filter(({ sentence }) => sentence.in_article);
    const flagged = lines.filter(({ sentence }) => sentence.flagged);
    const marks = flagged.filter((line) => this.#isMarked(line));
    /** @param {Located} mark */
    const isDisputed = (mark) => this.#corrections.has(mark);
    Paint.marks(this.#showsMarks ? marks : [], isDisputed);
    this.#card.setMarks(this.#showsMarks ? marks : []);

    const isWhole = Reported.isWhole(report);
    const standing = marks.filter((mark) => !this.#corrections.isRejected(mark));
    const [count, total] = [standing.length, lines.filter(({ isHeadline }) => !isHeadline).length];
    const heading = Wording.count(standing, isWhole ? total : null) + (this.#showsMarks ? "" : " · hidden");
    // A "0" on the icon would read as a clean bill of health.
    if (this.#setback?.querySelector(".retry")) this.#badge("!", this.#setback.firstChild?.textContent ?? "");
    else this.#badge(count ? String(count) : "", heading);
    this.#listing.abort();
    const { signal } = (this.#listing = new AbortController());
    const hidden = flagged.filter((line) => this.#hasWantedVoice(line)).length - marks.length;
    const quoted = flagged.filter((line) => line.sentence.voice !== "writer" && this.#hasWantedType(line)).length;
    const about = { heading, isDisputed, hidden, quoted, marksQuoted, isWhole, sensitivity: report.sensitivity };
    if (isWhole) this.#panel.keepingFocus(() => this.#voices.show(report, !marks.length));
    await Pace.run(this.#sentences.show(marks, about), signal).catch((error) => signal.aborted || Promise.reject(error));
    if (signal.aborted) return;
    this.#panel.fill({
      body: [...(this.#setback ? [this.#setback] : []), this.#topics.element, this.#voices.element, this.#sentences.element],
      footer: this.#footer,
      count: `${count} marked`,
      announcement: this.#setback?.firstChild?.textContent ?? (isWhole ? heading : Wording.STAGES.analyzing.title),
    });
  }

  /** @param {Line} line */
  #isMarked(line) {
    return line.sentence.flagged && line.sentence.in_article && this.#hasWantedVoice(line) && this.#hasWantedType(line);
  }

  /** @param {Line} line */
  #hasWantedVoice({ sentence }) {
    return sentence.voice === "writer" || this.#settings.marksQuoted;
  }

  /** @param {Line} line */
  #hasWantedType({ sentence }) {
    return !this.#settings.hiddenTypes.includes(sentence.type ?? "");
  }

  #clear() {
    this.#listing.abort();
    [this.#located, this.#setback, this.#progress] = [new Map(), null, ""];
    this.#topics.reset();
    this.#voices.reset();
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
    if (this.#isMarked(target)) this.#card.show(target, { opener });
  }

  /** @type {Pointer["stepper"]} */
  #stepper(keys, onStep) {
    let steps = 0;
    return (opener) => {
      const found = keys.filter(this.#pointer.isOnPage);
      if (!found.length) return onStep("not found on the page");
      const n = steps++ % found.length;
      if (found.length > 1) onStep(`${n + 1} of ${found.length} · next`);
      this.#reveal(found[n], opener);
    };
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
    const attributes = { id: "always", class: "switch", role: "switch", "aria-checked": String(on) };
    const element = Elements.toggle(attributes, toggle, "Always on this site");
    return element;
  }
};
