// The panel's frame, and the shadow root that keeps our styles and the page's apart.

/* exported Panel */
var Panel = class {
  #host = Elements.make("div", { id: Reading.OUR_HOST_ID });
  #root = this.#host.attachShadow({ mode: "open" });
  #body = Elements.make("div", { class: "body" });
  #announcer = Elements.make("div", { class: "announcer", role: "status" });
  #count = Elements.make("span", { class: "count" });
  #focusBefore = document.activeElement;
  #frame;
  #collapse;

  /**
   * @param {string} css
   * @param {HTMLElement} card
   * @param {() => void} onClose
   */
  constructor(css, card, onClose) {
    const { make, button } = Elements;
    this.#collapse = button({ class: "icon collapse" }, () => this.#setCollapsed(!this.#body.hidden));
    const close = button({ class: "icon close", "aria-label": "Close", title: "Close and remove the marks" }, onClose);
    // A popover lies in the top layer, above any z-index and outside any transform.
    this.#frame = make(
      "aside",
      { class: "panel", popover: "manual", lang: "en", tabindex: "-1", "aria-label": "prism-local" },
      make("header", {}, make("span", { class: "name" }, "prism-local"), this.#count, this.#collapse, close),
      this.#body,
      this.#announcer,
    );
    this.#frame.addEventListener("keydown", (event) => {
      // Many sites bind the arrow keys and the space bar.
      event.stopPropagation();
      if (event.key !== "Escape") return;
      this.#setCollapsed(true);
      this.#collapse.focus();
    });
    this.#setCollapsed(false);
    // A style element made by a content script is exempt from the page's Content-Security-Policy.
    this.#root.append(make("style", {}, css), this.#frame, card);
    this.matchTheme(document.querySelector("article p, main p") ?? document.body ?? document.documentElement);
    // Outside <body>, which frameworks regard as theirs.
    document.documentElement.append(this.#host);
    this.#frame.showPopover();
    this.#frame.focus({ preventScroll: true });
  }

  get isOnPage() {
    return this.#host.isConnected;
  }

  /**
   * Follows the page, not the system's setting. Light text is a surer sign than a background, which may be an image.
   * @param {Element} sample
   */
  matchTheme(sample) {
    // Drawing the colour spares us parsing every colour space that CSS has.
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
    canvas.fillStyle = getComputedStyle(sample).color;
    canvas.fillRect(0, 0, 1, 1);
    const { data } = canvas.getImageData(0, 0, 1, 1);
    this.#host.toggleAttribute("data-dark", 0.3 * data[0] + 0.6 * data[1] + 0.1 * data[2] > 150);
  }

  /** @param {Notice} notice */
  showProgress(notice) {
    if (this.#announcer.textContent !== notice.title) this.#showNotice(notice, "notice working", false);
  }

  /**
   * @param {Notice} notice
   * @param {() => void} onRetry
   */
  showProblem(notice, onRetry) {
    this.#showNotice(notice, "notice", Elements.button({ class: "retry" }, onRetry, "Try again"));
    this.#setCollapsed(false);
  }

  /**
   * @param {Node[]} sections
   * @param {number} flagged
   * @param {string} announcement
   */
  showResults(sections, flagged, announcement) {
    this.#fill([...sections, Elements.make("footer", { class: "muted" }, Wording.CAVEAT)], announcement);
    this.#count.textContent = `${flagged} marked`;
  }

  /** Dims the results while new ones are on their way, so that the panel does not jump. */
  showRefreshing() {
    this.#body.setAttribute("aria-busy", "true");
  }

  remove() {
    const hadFocus = this.#root.activeElement !== null;
    this.#host.remove();
    if (hadFocus && this.#focusBefore instanceof HTMLElement) this.#focusBefore.focus({ preventScroll: true });
  }

  /**
   * @param {Notice} notice
   * @param {string} classes
   * @param {Node | false} action
   */
  #showNotice({ title, body }, classes, action) {
    const { make } = Elements;
    const text = body.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part));
    this.#fill([make("section", { class: classes }, make("h2", {}, title), make("p", {}, ...text), action)], title);
    this.#count.textContent = "";
  }

  /**
   * @param {Node[]} content
   * @param {string} announcement
   */
  #fill(content, announcement) {
    const focused = this.#root.activeElement;
    this.#body.replaceChildren(...content);
    this.#body.removeAttribute("aria-busy");
    if (this.#announcer.textContent !== announcement) this.#announcer.textContent = announcement;
    if (focused && !focused.isConnected)
      (this.#root.getElementById(focused.id) ?? this.#frame).focus({ preventScroll: true });
  }

  /** @param {boolean} collapsed */
  #setCollapsed(collapsed) {
    this.#body.hidden = collapsed;
    this.#frame.classList.toggle("collapsed", collapsed);
    this.#collapse.title = this.#collapse.ariaLabel = collapsed ? "Expand" : "Collapse";
    this.#collapse.ariaExpanded = String(!collapsed);
  }
};
