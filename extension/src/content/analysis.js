// One analysis, kept up to date with its page until the reader closes it or the page moves on.

/* exported Analysis */
var Analysis = class {
  /** When fewer of the sentences remain, the page is showing something else. */
  static SAME_ARTICLE_SHARE = 0.5;
  /** How long a re-render may leave the article blank. */
  static BLANK_MS = 1000;
  /** A page whose changes add nothing to the article is looked at less and less often. */
  static UPDATE_DELAY_MS = { min: 100, max: 6400 };
  /** An article can arrive after its page. A page that never becomes one is then left alone. */
  static MAX_LOOKS_FOR_ARTICLE = 4;

  /** After a navigation the old story can linger under the new address, and must not enter the history again. */
  static #lastRead = "";

  /** What the reader can put right in a terminal or the settings. */
  static FIXED_ELSEWHERE = new Set(
    "not_paired server_stopped no_answer other_program wrong_token pairing_lost wrong_version".split(" "),
  );

  /** @type {"working" | "shown" | "declined" | "problem" | "closed"} The server declines what is no English article. */
  state = "working";
  #lifetime = new AbortController();
  /** @type {AbortController | null} The request in flight. */
  #running = null;
  /** @type {Reports} */
  #reports = [];
  /** @type {Located[]} */
  #located = [];
  /** @type {SettingValues | undefined} */
  #settings;
  /** The article whose stance is shown, as JSON. */
  #judged = "";
  /** @type {Story | null} The one that the panel is about. */
  #story = null;
  /** Whether the history may have it. */
  #isForHistory = false;
  #isStale = false;
  #isRelocating = false;
  #updateDelayMs = Analysis.UPDATE_DELAY_MS.min;
  #updateTimer = 0;
  #looksLeft = 0;
  #source;
  #watch;
  #onEnd;

  /**
   * @param {import("../protocol.js").Command} command
   * @param {(cause: "dismissed" | "replaced") => void} onEnd The reader closed it, or other text took the article's place.
   */
  constructor(command, onEnd) {
    const { signal } = this.#lifetime;
    const isAutomatic = command.trigger === "automatic";
    this.#onEnd = onEnd;
    if (isAutomatic) this.#looksLeft = Analysis.MAX_LOOKS_FOR_ARTICLE;
    /** @type {Source} */
    this.#source = command.trigger === "selection" ? new SelectionSource(command.selection ?? "") : new ArticleSource();
    this.view = new View(command, signal, () => this.dismiss());
    this.#watch = new Watch(signal, {
      mayStay: (isReplaced) => this.state === "shown" && (isReplaced || this.#source.isEndless),
      onLeave: () => this.close(),
      onRewrite: () => this.#relocate(),
      onGrowth: (hasMoved) => this.#updateSoon(hasMoved),
    });
    const onSettings = () => this.#onSettings();
    chrome.storage.onChanged.addListener(onSettings);
    signal.addEventListener("abort", () => chrome.storage?.onChanged.removeListener(onSettings));
    this.#begin(isAutomatic).catch((error) => signal.aborted || Promise.reject(error));
  }

  get isLive() {
    return this.state !== "closed" && !this.#watch.hasLeft();
  }

  get hasNothing() {
    return this.state === "declined" || this.state === "problem";
  }

  close() {
    this.state = "closed";
    clearTimeout(this.#updateTimer);
    this.#running?.abort();
    this.#lifetime.abort();
  }

  dismiss() {
    this.close();
    this.#onEnd("dismissed");
  }

  /** @param {boolean} isAutomatic */
  async #begin(isAutomatic) {
    const { signal } = this.#lifetime;
    // Starting our scripts and laying out the panel are each a task's worth.
    await Pace.nextTask(signal);
    if (!isAutomatic) this.view.open();
    if (document.readyState === "loading") {
      // Half an article would be analysed as if it were the whole.
      this.view.showProgress(Wording.PAGE_LOADING);
      await new Promise((resolve) => document.addEventListener("readystatechange", resolve, { once: true, signal }));
      // What we had seen of its tags may have been half, too.
      if (isAutomatic && !Published.isHere()) return this.close();
    }
    Paint.prepare();
    await this.#run(false);
  }

  /** @param {boolean} isUpdate An update shows no progress, and asks the server only if the page has new text. */
  async #run(isUpdate) {
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    this.#isStale = false;
    if (!isUpdate) {
      if (this.state !== "shown") this.state = "working";
      this.view.showProgress(Wording.STAGES.analyzing);
    }
    try {
      await this.#findSentences(isUpdate, signal);
      if (this.state === "shown") await this.#findStance(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (this.state !== "shown") this.state = "problem";
      const failure = Link.failureOf(error);
      this.view.showFailure(failure, () => this.#run(false));
      if (Analysis.FIXED_ELSEWHERE.has(failure.code)) this.#watch.onReturn(() => this.#run(false));
    }
    if (signal.aborted) return;
    this.#running = null;
    if (this.#isStale) this.#updateSoon();
  }

  /**
   * @param {"sentences" | "stance"} kind
   * @param {Record<string, unknown>} body
   * @param {AbortSignal} signal
   * @returns {Promise<import("../protocol.js").Report>}
   */
  async #ask(kind, body, signal) {
    /** @type {import("../protocol.js").OnStage} */
    const onStage = (stage, progress) => {
      if (stage !== "analyzing" || this.state === "working") this.view.showProgress(Wording.wait(stage, progress));
    };
    const report = await Link.ask(kind, { ...body, sensitivity: this.#settings?.sensitivity }, { signal, onStage });
    if (this.#watch.hasLeft()) this.close();
    signal.throwIfAborted();
    // A server that was not restarted after an upgrade does not say whose the bias is.
    if (!report.sources) throw new Link.Failed({ code: "wrong_version" });
    this.#watch.onReturn(null);
    this.view.showRecovered();
    return report;
  }

  /**
   * @param {boolean} isUpdate
   * @param {AbortSignal} signal
   */
  async #findSentences(isUpdate, signal) {
    this.#settings = await Settings.read();
    /** @type {Wanted} */
    const wanted = { onlyIfNew: isUpdate };
    // Marks that are there already would vanish below the first screen.
    if (this.state !== "shown") wanted.onOpening = (report) => this.#showOpening(report, signal);
    const fresh = await this.#source.analyze((body) => this.#ask("sentences", body, signal), signal, wanted);
    const status = fresh?.[0].status ?? "ok";
    const { min, max } = Analysis.UPDATE_DELAY_MS;
    this.#updateDelayMs = Math.min(2 * this.#updateDelayMs, max);
    if (status !== "ok" && !(isUpdate && this.state === "shown")) {
      return this.#showNothing("declined", Wording.STATUSES[status]);
    }

    // With nothing new the sentences are still located again, as a re-render may have brought some back.
    const reports = (status === "ok" && fresh) || this.#reports;
    if (!reports.length) return;
    const located = await this.#locate(reports, reports === fresh, signal);
    if (Analysis.#isMostlyMissing(located) && this.state !== "shown" && (await this.#source.hasChanged(signal))) {
      return this.#showNothing("problem", Wording.failure({ code: "page_changed" }));
    }
    if (located.length > this.#located.length) this.#updateDelayMs = min;
    if (reports === fresh && this.#source.story !== this.#story) this.#turnTo(this.#source.story);
    this.state = "shown";
    await this.#show(reports, located);
  }

  /**
   * @param {import("../protocol.js").Report} report On the headline and the first sentences.
   * @param {AbortSignal} signal
   */
  async #showOpening(report, signal) {
    const located = await this.#locate([report], true, signal);
    if (Analysis.#isMostlyMissing(located)) return;
    this.state = "shown";
    await this.#show([report], located);
  }

  /**
   * @param {Reports} reports
   * @param {boolean} areNew
   * @param {AbortSignal} signal
   */
  async #locate(reports, areNew, signal) {
    const recalling = areNew && this.view.recallCorrections(reports, signal);
    return (await Promise.all([Pace.run(Locate.sentences(reports, this.#source.within), signal), recalling]))[0];
  }

  /** @param {Story | null} story */
  #turnTo(story) {
    // The click, or the page's tags, vouched for the first story only.
    this.#isForHistory = !this.#story || (story?.address === Watch.currentAddress() && Published.isHere());
    [this.#story, this.#judged] = [story, ""];
    this.view.forgetStory();
  }

  /** @param {AbortSignal} signal */
  async #findStance(signal) {
    const [report] = this.#reports;
    const article = Reported.article(report);
    if (JSON.stringify(article) === this.#judged) return;
    const isFirst = !this.#judged;
    this.view.showStance(await this.#ask("stance", article, signal));
    this.#judged = JSON.stringify(article);
    if (isFirst && this.#isForHistory && report.text !== Analysis.#lastRead) {
      Analysis.#lastRead = report.text;
      // The server stores nothing unless the reader has turned the history on.
      Link.ask("history", Library.article(report)).catch(console.debug);
    }
  }

  /**
   * @param {Reports} reports
   * @param {Located[]} located
   */
  #show(reports, located) {
    [this.#reports, this.#located] = [reports, located];
    this.#watch.follow(located, this.#source.roots);
    return this.view.showSentences(located, /** @type {SettingValues} */ (this.#settings));
  }

  /**
   * @param {"declined" | "problem"} state
   * @param {Notice} notice
   */
  #showNothing(state, notice) {
    [this.state, this.#reports, this.#located, this.#judged] = [state, [], [], ""];
    this.#watch.follow([], this.#source.roots);
    this.view.showNothing(notice, () => this.#run(false));
  }

  /** Puts the marks back on text that was drawn anew, without waiting for the server. */
  async #relocate() {
    if (this.#isRelocating) return;
    this.#isRelocating = true;
    const { signal } = this.#lifetime;
    const reports = this.#reports;
    /** @param {Located[]} located An endless page may drop the stories that the reader has passed. */
    const ofArticle = (located) => Analysis.#found(located.filter(({ report }) => report === reports[0]));
    const needed = ofArticle(this.#located) * Analysis.SAME_ARTICLE_SHARE;
    const isStillHere = async () => {
      const located = await Pace.run(Locate.sentences(reports, this.#source.within), signal);
      if (reports !== this.#reports) return true;
      this.#show(reports, located);
      return ofArticle(located) >= needed;
    };
    try {
      if (!(await isStillHere()) && !(await Pace.sleep(Analysis.BLANK_MS, signal).then(isStillHere))) {
        this.close();
        return this.#onEnd("replaced");
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#isRelocating = false;
    }
    this.#updateSoon();
  }

  /** @param {boolean} isUrgent The page has gone on to another story, and the panel is still about the last. */
  #updateSoon(isUrgent = false) {
    this.#isStale = true;
    if (isUrgent) {
      clearTimeout(this.#updateTimer);
      [this.#updateTimer, this.#updateDelayMs] = [0, Analysis.UPDATE_DELAY_MS.min];
    }
    if (this.#running || this.#updateTimer) return;
    if (this.state !== "shown" && !(this.hasNothing && this.#looksLeft-- > 0)) return;
    this.#updateTimer = setTimeout(() => {
      this.#updateTimer = 0;
      // Text that has taken the article's place is not ours to read. The watch will come to it.
      if (!this.#running && !this.#isRelocating && !this.#watch.isRewritten) this.#run(true);
    }, this.#updateDelayMs);
  }

  async #onSettings() {
    const [before, now] = [this.#settings, await Settings.read()];
    if (!before || this.state === "closed" || this.hasNothing) return;
    this.#settings = now;
    if (now.sensitivity !== before.sensitivity) this.#run(false);
    else if (this.state === "shown") this.#show(this.#reports, this.#located);
  }

  /** @param {Located[]} located */
  static #isMostlyMissing(located) {
    const body = located.filter(({ isHeadline }) => !isHeadline);
    return Analysis.#found(body) < body.length * Analysis.SAME_ARTICLE_SHARE;
  }

  /** @param {Located[]} located */
  static #found(located) {
    return located.filter(({ ranges }) => ranges.length).length;
  }
};
