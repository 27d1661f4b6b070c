// The panel's frame, and the shadow root that keeps our styles and the page's apart.

/* exported Panel */
var Panel = class {
  #host = Elements.make("div", { id: Reading.OUR_HOST_ID });
  #root = this.#host.attachShadow({ mode: "open" });
  #body = Elements.make("div", { class: "body" });
  #footer = Elements.make("footer", {});
  #announcer = Elements.make("div", { class: "announcer", role: "status" });
  #count = Elements.make("span", { class: "count" });
  /** @type {Element | null} */
  #focusBefore = null;
  #onResize = () => this.#room.adjust();
  #frame;
  #collapse;
  #room;

  /**
   * @param {string} css
   * @param {HTMLElement} card
   * @param {{onClose: () => void, onBlur: () => void}} handlers `onBlur` is for any control but the card's.
   */
  constructor(css, card, { onClose, onBlur }) {
    const { make, button } = Elements;
    this.#collapse = button({ class: "icon collapse" }, () => this.setCollapsed(!this.#body.hidden));
    const close = button({ class: "icon close", "aria-label": "Close", title: "Close and remove the marks" }, onClose);
    // A popover lies in the top layer, above any z-index and outside any transform.
    this.#frame = make(
      "aside",
      { class: "panel", popover: "manual", lang: "en", tabindex: "-1", "aria-label": "prism-local" },
      make("header", {}, make("span", { class: "name" }, "prism-local"), this.#count, this.#collapse, close),
      this.#body,
      this.#footer,
      this.#announcer,
    );
    this.#room = new Room(this.#host, this.#frame);
    this.#frame.addEventListener("keydown", (event) => {
      // Many sites bind the arrow keys and the space bar.
      event.stopPropagation();
      if (event.key !== "Escape") return;
      this.setCollapsed(true);
      this.#collapse.focus();
    });
    this.#root.addEventListener("focusout", (event) => {
      const { relatedTarget } = /** @type {FocusEvent} */ (event);
      if (!card.contains(/** @type {Node | null} */ (relatedTarget))) onBlur();
    });
    card.tabIndex = -1;
    this.setCollapsed(false);
    // Unlike a style element, a constructed sheet is exempt from the page's Content-Security-Policy in Firefox too.
    // There a content script may reach the list only through the page's own view of the root.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    const { wrappedJSObject } = /** @type {{wrappedJSObject?: ShadowRoot}} */ (this.#root);
    (wrappedJSObject ?? this.#root).adoptedStyleSheets.push(sheet);
    this.#root.append(this.#frame, card);
  }

  get isOpen() {
    return this.#frame.matches(":popover-open");
  }

  /** Until this is called, the page's DOM holds nothing of ours. Some pages replace the whole document, and us with it. */
  mount() {
    // Outside <body>, which frameworks regard as theirs.
    if (!this.#host.isConnected) document.documentElement.append(this.#host);
  }

  open() {
    this.#focusBefore = document.activeElement;
    this.mount();
    this.#frame.showPopover();
    this.#frame.focus({ preventScroll: true });
    addEventListener("resize", this.#onResize);
    this.#room.adjust();
  }

  /** @param {Range[]} text */
  keepClearOf(text) {
    return this.#room.keepClear(text);
  }

  /**
   * Follows the page, not the system's setting. Light text is a surer sign than a background, which may be an image.
   * @param {Element} sample
   */
  matchTheme(sample) {
    // Drawing the colour spares us parsing every colour space that CSS has.
    const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (!canvas) return;
    canvas.fillStyle = getComputedStyle(sample).color;
    canvas.fillRect(0, 0, 1, 1);
    const { data } = canvas.getImageData(0, 0, 1, 1);
    this.#host.toggleAttribute("data-dark", 0.3 * data[0] + 0.6 * data[1] + 0.1 * data[2] > 150);
  }

  /**
   * Parts that are there already are not moved, which would take the focus from them.
   * @param {{body: Element[], footer: Element[], count: string, announcement: string}} content
   */
  fill({ body, footer, count, announcement }) {
    this.keepingFocus(() => {
      Panel.#arrange(this.#body, body);
      Panel.#arrange(this.#footer, footer);
    });
    this.#body.ariaBusy = null;
    this.#count.textContent = count;
    if (this.#announcer.textContent !== announcement) this.#announcer.textContent = announcement;
  }

  /** @param {() => void} change */
  keepingFocus(change) {
    const focused = this.#root.activeElement;
    change();
    if (focused && !focused.isConnected) {
      (this.#root.getElementById(focused.id) ?? this.#frame).focus({ preventScroll: true });
    }
  }

  /** Dims the results while new ones are on their way, so that the panel does not jump. */
  showRefreshing() {
    this.#body.ariaBusy = "true";
  }

  /** @param {boolean} collapsed */
  setCollapsed(collapsed) {
    this.#body.hidden = this.#footer.hidden = collapsed;
    this.#frame.classList.toggle("collapsed", collapsed);
    this.#collapse.title = this.#collapse.ariaLabel = collapsed ? "Expand" : "Collapse";
    this.#collapse.ariaExpanded = String(!collapsed);
    this.#room.adjust();
  }

  remove() {
    const hadFocus = this.#root.activeElement !== null;
    removeEventListener("resize", this.#onResize);
    this.#room.release();
    this.#host.remove();
    if (hadFocus && this.#focusBefore instanceof HTMLElement) this.#focusBefore.focus({ preventScroll: true });
  }

  /**
   * @param {Element} parent
   * @param {Element[]} parts
   */
  static #arrange(parent, parts) {
    for (const child of Array.from(parent.children)) if (!parts.includes(child)) child.remove();
    parts.forEach((part, i) => parent.children[i] !== part && parent.insertBefore(part, parent.children[i] ?? null));
  }
};
