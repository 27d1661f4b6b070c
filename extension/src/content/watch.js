// Notices when the page moves on or changes its text without a reload. Does nothing while the page is still.

/* exported Watch */
var Watch = class {
  /** Lets a re-render finish, and limits our work on a page that never stops changing. */
  static SETTLE_MS = 400;
  /** With more, we take it that there is new text, and keep no more of the page's nodes alive. */
  static MAX_ADDED_NODES = 500;

  #address = Watch.currentAddress();
  #observer = new MutationObserver((records) => this.#onMutation(records));
  /** @type {Located[]} */
  #followed = [];
  /** @type {Set<Node>} */
  #added = new Set();
  #wasClicked = false;
  #hasMoved = false;
  #timer = 0;
  /** @type {(() => void) | null} */
  #onReturn = null;
  #signal;
  #handlers;

  /**
   * @param {AbortSignal} signal Ends the watch.
   * @param {object} handlers
   * @param {(isReplaced: boolean) => boolean} handlers.mayStay Whether a new address leaves the marks in place.
   * @param {() => void} handlers.onLeave
   * @param {() => void} handlers.onRewrite
   * @param {(hasMoved: boolean) => void} handlers.onGrowth
   */
  constructor(signal, handlers) {
    this.#signal = signal;
    this.#handlers = handlers;
    /** @param {Event & {navigationType?: string}} event */
    const check = ({ navigationType }) => this.hasLeft(navigationType === "replace") && handlers.onLeave();
    // A content script cannot see the page call pushState. Without the Navigation API, the next mutation tells us.
    const { navigation } = /** @type {{navigation?: EventTarget}} */ (window);
    navigation?.addEventListener("currententrychange", check, { signal });
    addEventListener("popstate", check, { signal });
    addEventListener("pagehide", handlers.onLeave, { signal });
    addEventListener("click", (event) => this.#onClick(event), { signal, capture: true, passive: true });
    document.addEventListener("visibilitychange", () => this.#checkSoon(), { signal });
    addEventListener("focus", (event) => event.isTrusted && this.#onReturn?.(), { signal });
    this.#observe(document);
    signal.addEventListener("abort", () => {
      this.#observer.disconnect();
      clearTimeout(this.#timer);
    });
  }

  /** A fragment is a place in the same article, unless it is a router's, like `#/story` or `#!story`. */
  static currentAddress() {
    return location.href.replace(/#(?![/!]).*/, "");
  }

  /**
   * Takes a new address for this page's own if it can. Should the story change with it, its text tells us.
   * @param {boolean} isReplaced Whether it came by replaceState, with which sites also add and strip tracking parameters.
   */
  hasLeft(isReplaced = false) {
    if (Watch.currentAddress() === this.#address) return false;
    const [before, now] = [new URL(this.#address), new URL(Watch.currentAddress())];
    const isTidied = isReplaced && before.pathname === now.pathname && before.hash === now.hash;
    if (!isTidied && !this.#handlers.mayStay(isReplaced)) return true;
    [this.#address, this.#hasMoved] = [now.href, true];
    this.#checkSoon();
    return false;
  }

  get isRewritten() {
    return this.#followed.some(({ ranges, written }) => !ranges[0].startContainer.isConnected || ranges.join("") !== written);
  }

  /**
   * @param {Located[]} located Their text should stay as it is.
   * @param {ShadowRoot[]} roots
   */
  follow(located, roots) {
    this.#followed = located.filter(({ ranges }) => ranges.length);
    for (const root of roots) this.#observe(root);
    for (const root of new Set(this.#followed.map(({ ranges }) => ranges[0].startContainer.getRootNode()))) {
      this.#observe(root);
    }
    // Locating takes several tasks, and the page may have changed between them.
    if (this.#followed.length) this.#checkSoon();
  }

  /**
   * Calls `act` once, when the reader comes back to this window, unless the page is showing something else by then.
   * @param {(() => void) | null} act Null withdraws the last.
   */
  onReturn(act) {
    const [{ href }, { title }] = [location, document];
    this.#onReturn = () => {
      this.#onReturn = null;
      if (href === location.href && title === document.title) act?.();
    };
  }

  /** @param {Node} root */
  #observe(root) {
    this.#observer.observe(root, { subtree: true, childList: true, characterData: true });
  }

  /** @param {MutationRecord[]} records */
  #onMutation(records) {
    if (this.hasLeft()) return this.#handlers.onLeave();
    for (const { type, target, addedNodes } of records) {
      for (const node of type === "characterData" ? [target] : addedNodes) {
        if (this.#added.size <= Watch.MAX_ADDED_NODES) this.#added.add(node);
      }
    }
    this.#checkSoon();
  }

  /**
   * "Read more" often changes only a class, and observing attributes would wake us for every animation.
   * @param {Event} event
   */
  #onClick({ target }) {
    if (target instanceof Element && target.id === Reading.OUR_HOST_ID) return;
    this.#wasClicked = true;
    this.#checkSoon();
  }

  /** A tab that nobody is looking at waits until somebody does. */
  #checkSoon() {
    if (this.#signal.aborted || document.hidden) return;
    this.#timer ||= setTimeout(() => {
      const hasMoved = this.#hasMoved;
      const hasGrown =
        this.#wasClicked || this.#added.size > Watch.MAX_ADDED_NODES || [...this.#added].some(Watch.#mayHoldProse);
      [this.#timer, this.#wasClicked, this.#hasMoved, this.#added] = [0, false, false, new Set()];
      if (this.isRewritten) this.#handlers.onRewrite();
      else if (hasGrown || hasMoved) this.#handlers.onGrowth(hasMoved);
    }, Watch.SETTLE_MS);
  }

  /** @param {Node} node */
  static #mayHoldProse(node) {
    const element = node instanceof Element ? node : node.parentElement;
    if (!node.isConnected || (element && Reading.isNeverRead(element))) return false;
    if (Reading.isProse(node.textContent ?? "")) return true;
    return node instanceof Element && [node, ...node.querySelectorAll("*")].some(({ shadowRoot }) => shadowRoot);
  }
};
