// One analysis of one page, from the click until the panel closes or the page moves on.

var Analysis = class {
  /** When fewer of the sentences remain, the page is showing something else. */
  static SAME_ARTICLE_SHARE = 0.5;

  /** @type {"working" | "shown" | "problem" | "closed"} */
  state = "working";
  #lifetime = new AbortController();
  #card = new Card(this.#lifetime.signal);
  #watch = new Watch(this.#lifetime.signal, { onLeave: () => this.close(), onRewrite: () => this.#relocate() });
  /** @type {chrome.runtime.Port | null} */
  #port = null;
  /** @type {import("../protocol.js").Report | null} */
  #report = null;
  /** @type {Located[]} */
  #located = [];
  #panel;

  /** @param {string} panelCss */
  constructor(panelCss) {
    this.#panel = new Panel(panelCss, this.#card.element, () => this.close());
    if (document.readyState === "loading") {
      // Half an article would be analysed as if it were the whole.
      this.#panel.showProgress(Wording.PAGE_LOADING);
      document.addEventListener("readystatechange", () => this.#request(), {
        once: true,
        signal: this.#lifetime.signal,
      });
    } else {
      this.#request();
    }
  }

  /** Some pages replace the whole document, our panel included. */
  get isVisible() {
    return this.#panel.isOnPage;
  }

  close() {
    this.state = "closed";
    this.#hangUp();
    this.#lifetime.abort();
    this.#unmark();
    this.#panel.remove();
    this.#badge("", "");
  }

  /** @param {import("../protocol.js").Sensitivity} [sensitivity] */
  #request(sensitivity) {
    this.#hangUp();
    this.state = "working";
    this.#onProgress("analyzing");
    try {
      const page = Capture.page();
      const port = (this.#port = chrome.runtime.connect());
      port.onMessage.addListener((/** @type {import("../protocol.js").Reply} */ reply) => {
        if (port !== this.#port) return;
        if (this.#watch.hasLeft) return this.close();
        if (reply.kind === "progress") return this.#onProgress(reply.stage);
        this.#hangUp();
        if (reply.kind === "report") this.#onReport(reply.report, page.html);
        else this.#onProblem(Wording.failure(reply.failure), "!");
      });
      port.onDisconnect.addListener(() => this.#onProblem(Wording.failure({ code: "interrupted" }), "!"));
      port.postMessage(/** @satisfies {import("../protocol.js").Analyze} */ ({ kind: "analyze", page, sensitivity }));
    } catch (error) {
      // Reloading the extension cuts off the scripts that it left in open pages.
      this.#onProblem(Wording.failure({ code: "interrupted", detail: String(error) }), "!");
    }
  }

  #hangUp() {
    this.#port?.disconnect();
    this.#port = null;
  }

  /** @param {import("../protocol.js").Stage} stage */
  #onProgress(stage) {
    if (this.#report && stage === "analyzing") this.#panel.showRefreshing();
    else this.#panel.showProgress(Wording.STAGES[stage]);
    this.#badge("…", Wording.STAGES[stage].title);
  }

  /**
   * @param {Notice} notice
   * @param {string} badge
   */
  #onProblem(notice, badge) {
    this.#hangUp();
    this.state = "problem";
    this.#unmark();
    this.#panel.showProblem(notice, () => this.#request());
    this.#badge(badge, notice.title);
  }

  /**
   * @param {import("../protocol.js").Report} report
   * @param {string} html What was sent.
   */
  #onReport(report, html) {
    if (report.status !== "ok") return this.#onProblem(Wording.STATUSES[report.status], "");
    const located = Locate.sentences(report);
    if (Analysis.#found(located) < located.length * Analysis.SAME_ARTICLE_SHARE && Capture.page().html !== html) {
      return this.#onProblem(Wording.failure({ code: "page_changed" }), "");
    }
    this.state = "shown";
    this.#show(report, located);
  }

  #relocate() {
    if (!this.#report || this.state !== "shown") return;
    const located = Locate.sentences(this.#report);
    if (Analysis.#found(located) < Analysis.#found(this.#located) * Analysis.SAME_ARTICLE_SHARE) this.close();
    else this.#show(this.#report, located);
  }

  /** @param {Located[]} located */
  static #found(located) {
    return located.filter(({ ranges }) => ranges.length).length;
  }

  /**
   * @param {import("../protocol.js").Report} report
   * @param {Located[]} located
   */
  #show(report, located) {
    const marks = located.filter(({ sentence }) => sentence.flagged);
    const ranges = located.flatMap(({ ranges }) => ranges);
    // A clock in the article rewrites it every second, and that must not reset the panel under the reader's hand.
    const listChanged =
      report !== this.#report || located.some(({ ranges }, i) => !ranges.length !== !this.#located[i].ranges.length);
    [this.#report, this.#located] = [report, located];
    Paint.marks(marks);
    this.#card.hide();
    this.#card.marks = marks;
    this.#watch.follow(ranges);
    if (!listChanged) return;

    const sample = ranges[ranges.length >> 1]?.startContainer.parentElement;
    if (sample) this.#panel.matchTheme(sample);
    const sections = Results.render(report, {
      isOnPage: (i) => located[i].ranges.length > 0,
      reveal: (i) => this.#reveal(this.#located[i]),
      conceal: () => this.#conceal(),
      setSensitivity: (sensitivity) => this.#request(sensitivity),
    });
    const count = Wording.count(marks.length, located.length);
    this.#panel.showResults(sections, marks.length, count);
    // A "0" on the icon would read as a clean bill of health.
    this.#badge(marks.length ? String(marks.length) : "", count);
  }

  /** @param {Located} target */
  #reveal(target) {
    this.#conceal();
    if (!target.ranges.length) return;
    Paint.current(target.ranges);
    Paint.scrollTo(target.ranges[0]);
    if (target.sentence.flagged) this.#card.show(target);
  }

  #conceal() {
    Paint.current([]);
    this.#card.hide();
  }

  #unmark() {
    [this.#report, this.#located, this.#card.marks] = [null, [], []];
    this.#card.hide();
    this.#watch.follow([]);
    Paint.clear();
  }

  /**
   * @param {string} text
   * @param {string} title
   */
  #badge(text, title) {
    /** @type {import("../protocol.js").Badge} */
    const message = { kind: "badge", text, title };
    // The id is gone once the extension has been reloaded or removed.
    if (chrome.runtime?.id) chrome.runtime.sendMessage(message).catch(console.debug);
  }
};

/** @type {Analysis | undefined} */
var analysis;
/** Reloading the extension can inject these scripts twice, which is also why they declare their names with `var`. */
var listening;

if (!listening) {
  listening = true;
  chrome.runtime.onMessage.addListener((/** @type {import("../protocol.js").Toggle} */ { panelCss }, _, respond) => {
    const readable = /^text\/(html|plain)$|xhtml/.test(document.contentType);
    respond(readable);
    const state = analysis?.isVisible ? analysis.state : "closed";
    // An impatient second click must not cancel the first.
    if (!readable || state === "working") return;
    analysis?.close();
    if (state === "shown") return;
    // A panel left behind by the extension before it was reloaded.
    document.getElementById(Reading.OUR_HOST_ID)?.remove();
    analysis = new Analysis(panelCss);
  });
}
