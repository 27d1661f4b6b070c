// Keeps the article's text from under the panel. room.css narrows the page, whose own nodes stay as they are.

/* exported Room */
var Room = class {
  /** A narrower window has no room for both, and there the reader collapses the panel. */
  static MIN_WINDOW_PX = 800;
  /** Enough of an article's sentences to find its edge. */
  static SAMPLE = 100;

  /** @type {Promise<unknown> | undefined} */
  static #styled;

  /** @type {Range[]} */
  #text = [];
  #host;
  #frame;

  /**
   * @param {HTMLElement} host
   * @param {HTMLElement} frame
   */
  constructor(host, frame) {
    this.#host = host;
    this.#frame = frame;
  }

  /** @param {Range[]} text */
  keepClear(text) {
    const step = Math.ceil(text.length / Room.SAMPLE);
    this.#text = text.filter((_, i) => i % step === 0);
    return this.adjust();
  }

  /** Room that was made stays while the panel does, so that a live page does not jump. */
  async adjust() {
    if (!this.#isWanted()) return this.#set(false);
    if (this.#host.hasAttribute("data-room") || !this.#covers()) return;
    await (Room.#styled ??= Link.tell({ kind: "room" }));
    this.#set(this.#isWanted());
  }

  release() {
    this.#set(false);
    this.#text = [];
  }

  #isWanted() {
    const isExpanded = this.#frame.matches(":popover-open:not(.collapsed)");
    return isExpanded && this.#text.length > 0 && innerWidth >= Room.MIN_WINDOW_PX;
  }

  #covers() {
    const { left } = this.#frame.getBoundingClientRect();
    return this.#text.some((range) => range.getBoundingClientRect().right > left);
  }

  /**
   * Lines wrap anew, and browsers do not keep the reader's place when a width changes.
   * @param {boolean} on
   */
  #set(on) {
    if (on === this.#host.hasAttribute("data-room")) return;
    const place = scrollY > 0 ? this.#text.find((range) => range.getBoundingClientRect().bottom > 0) : undefined;
    const before = place?.getBoundingClientRect().top ?? 0;
    this.#host.toggleAttribute("data-room", on);
    if (place) scrollBy({ top: place.getBoundingClientRect().top - before, behavior: "instant" });
  }
};
