// The card that explains one mark, opened by resting the pointer on it or from the panel's list.

/* exported Card */
var Card = class {
  /** Long enough that a pointer crossing the article opens nothing. */
  static REST_MS = 200;
  static GAP_PX = 8;

  element = Elements.make("div", { class: "card", role: "dialog", "aria-label": "Mark", lang: "en", popover: "manual" });
  /** @type {Located[]} */
  #marks = [];
  /** @type {{mark: Located, x?: number, part: number, opener?: HTMLElement} | null} */
  #shown = null;
  #timer = 0;
  #corrections;
  #mount;

  /**
   * @param {AbortSignal} signal Ends the listening.
   * @param {InstanceType<typeof Corrections>} corrections
   * @param {() => void} mount Puts the element on the page.
   */
  constructor(signal, corrections, mount) {
    this.#corrections = corrections;
    this.#mount = mount;
    const options = { signal, capture: true, passive: true };
    addEventListener("pointermove", (event) => this.#onPointer(event), options);
    addEventListener("pointerup", (event) => this.#onPointer(event), options);
    addEventListener("scroll", () => this.#position(), options);
    addEventListener("resize", () => this.#position(), options);
    addEventListener("keydown", (event) => event.key === "Escape" && this.#onEscape(event), options);
    // Many sites bind the space bar.
    this.element.addEventListener("keydown", (event) => event.stopPropagation());
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /**
   * An open card stays open if its mark is still there: a live page must not close it under the reader's hand.
   * @param {Located[]} marks
   */
  setMarks(marks) {
    this.#marks = marks;
    const shown = this.#shown;
    const mark = marks.find(({ key, sentence }) => key === shown?.mark.key && sentence.type === shown.mark.sentence.type);
    this.#shown = shown && mark ? { ...shown, mark } : null;
    this.#position();
  }

  /**
   * @param {Located} mark
   * @param {{x?: number, part?: number, opener?: HTMLElement}} place The pointer's x and the range under it, or else the
   *   control that the card follows in the order of tabbing.
   */
  show(mark, { x, part = 0, opener }) {
    this.hide();
    this.#mount();
    const { make, typeLabel } = Elements;
    const { sentence } = mark;
    this.element.replaceChildren(
      make(
        "div",
        {},
        typeLabel(sentence),
        make("p", {}, Wording.reason(mark)),
        sentence.voice !== "writer" && make("p", { class: "whose" }, Wording.whose(sentence)),
        make("p", { class: "muted certainty" }, Wording.certainty(sentence.bias)),
      ),
      this.#corrections.controls(mark, () => this.#position()),
    );
    this.#shown = { mark, x, part, opener };
    this.#position();
  }

  hide() {
    clearTimeout(this.#timer);
    this.#shown = null;
    this.#position();
  }

  /** @param {Event} event */
  #onEscape(event) {
    if (this.element.matches(":focus-within")) {
      // The same key must not collapse the panel too.
      event.stopPropagation();
      this.#shown?.opener?.focus();
    }
    this.hide();
  }

  /** @param {PointerEvent} event */
  #onPointer(event) {
    clearTimeout(this.#timer);
    const path = event.composedPath();
    // The reader is selecting text, or using the card or the panel.
    if (event.buttons || path.includes(this.element.getRootNode())) return;
    const [target] = path;
    if (!(target instanceof Element) || !this.#marks.length) return;
    this.#timer = setTimeout(() => this.#showAt(target, event.clientX, event.clientY), Card.REST_MS);
  }

  /**
   * Highlights receive no events, so we look for the line under the pointer ourselves.
   * @param {Element} target
   * @param {number} x
   * @param {number} y
   */
  #showAt(target, x, y) {
    const slack = Card.GAP_PX / 2;
    /** @param {DOMRect} box */
    const holds = (box) => box.left <= x && x <= box.right && box.top - slack <= y && y <= box.bottom + slack;
    for (const mark of this.#marks) {
      for (const [part, range] of mark.ranges.entries()) {
        // A menu or a dialog may lie over the mark.
        const uncovered = range.intersectsNode(target) || [...Reading.ancestors(range.startContainer)].includes(target);
        if (!uncovered || !Array.from(range.getClientRects()).some(holds)) continue;
        if (this.#shown?.mark !== mark) this.show(mark, { x, part });
        return;
      }
    }
    this.hide();
  }

  #position() {
    const { mark, x, part = 0, opener } = this.#shown ?? {};
    const box = mark?.ranges[part]?.getBoundingClientRect();
    // A card that was opened from the panel does not wait for the scrolling, or Tab would pass it by.
    const isWanted = box && box.height > 0 && (opener || (box.bottom > 0 && box.top < innerHeight));
    const isOpen = this.element.matches(":popover-open");
    if (!isWanted) return void (isOpen && this.element.hidePopover());
    if (!isOpen && this.element.isConnected) this.element.togglePopover(/** @type {any} */ ({ source: opener }));
    const { offsetWidth: width, offsetHeight: height, style } = this.element;
    const gap = Card.GAP_PX;
    const top = box.bottom + height + 2 * gap <= innerHeight ? box.bottom + gap : box.top - gap - height;
    const middle = x ?? box.left + box.width / 2;
    style.top = `${Math.max(gap, Math.min(top, innerHeight - height - gap))}px`;
    style.left = `${Math.max(gap, Math.min(middle - width / 2, innerWidth - width - 3 * gap))}px`;
  }
};
