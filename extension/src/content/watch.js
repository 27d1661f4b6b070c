// Notices when the page moves on or rewrites its text without a reload. Does nothing while the page is still.

/* exported Watch */
var Watch = class {
  /** Lets a re-render finish, and limits our work on a page that never stops changing. */
  static SETTLE_MS = 400;

  #address = Watch.#currentAddress();
  #observer = new MutationObserver(() => this.#onMutation());
  /** @type {Map<Range, string>} */
  #texts = new Map();
  #timer = 0;
  #handlers;

  /**
   * @param {AbortSignal} signal Ends the watch.
   * @param {{onLeave: () => void, onRewrite: () => void}} handlers
   */
  constructor(signal, handlers) {
    this.#handlers = handlers;
    const check = () => this.hasLeft && handlers.onLeave();
    // A content script cannot see the page call pushState. Without the Navigation API, the next mutation tells us.
    const { navigation } = /** @type {{navigation?: EventTarget}} */ (window);
    navigation?.addEventListener("currententrychange", (event) => this.#excuseTidying(event), { signal });
    navigation?.addEventListener("currententrychange", check, { signal });
    addEventListener("popstate", check, { signal });
    addEventListener("pagehide", handlers.onLeave, { signal });
    this.#observe(document);
    signal.addEventListener("abort", () => {
      this.#observer.disconnect();
      clearTimeout(this.#timer);
    });
  }

  get hasLeft() {
    return Watch.#currentAddress() !== this.#address;
  }

  /** @param {Range[]} ranges Those whose text should stay as it is now. */
  follow(ranges) {
    this.#texts = new Map(ranges.map((range) => [range, String(range)]));
    for (const root of new Set(ranges.map((range) => range.startContainer.getRootNode()))) this.#observe(root);
  }

  /** A fragment is a place in the same article, unless it is a router's, like `#/story` or `#!story`. */
  static #currentAddress() {
    return location.href.replace(/#(?![/!]).*/, "");
  }

  /**
   * Sites add and strip tracking parameters with replaceState. If the story changes with them, its text tells us.
   * @param {Event & {navigationType?: string}} event
   */
  #excuseTidying({ navigationType }) {
    const [before, now] = [new URL(this.#address), new URL(Watch.#currentAddress())];
    const onlyQuery = before.pathname === now.pathname && before.hash === now.hash;
    if (navigationType === "replace" && onlyQuery) this.#address = now.href;
  }

  /** @param {Node} root */
  #observe(root) {
    this.#observer.observe(root, { subtree: true, childList: true, characterData: true });
  }

  #onMutation() {
    if (this.hasLeft) return this.#handlers.onLeave();
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      const changed = [...this.#texts].some(
        ([range, text]) => !range.startContainer.isConnected || String(range) !== text,
      );
      if (changed) this.#handlers.onRewrite();
    }, Watch.SETTLE_MS);
  }
};
