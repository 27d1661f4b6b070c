// The card that explains one mark, opened by resting the pointer on it or from the panel's list.

/* exported Card */
var Card = class {
  /** Long enough that a pointer crossing the article opens nothing. */
  static REST_MS = 200;
  static GAP_PX = 8;

  element = Elements.make("div", { class: "card", role: "tooltip", popover: "manual" });
  /** @type {Located[]} */
  marks = [];
  /** @type {{mark: Located, anchor: () => DOMRect | undefined} | null} */
  #shown = null;
  #timer = 0;

  /** @param {AbortSignal} signal Ends the listening. */
  constructor(signal) {
    const options = { signal, capture: true, passive: true };
    addEventListener("pointermove", (event) => this.#onPointer(event), options);
    addEventListener("pointerup", (event) => this.#onPointer(event), options);
    addEventListener("scroll", () => this.#position(), options);
    addEventListener("resize", () => this.#position(), options);
    addEventListener("keydown", (event) => event.key === "Escape" && this.hide(), options);
  }

  /**
   * @param {Located} mark
   * @param {() => DOMRect | undefined} anchor The box to sit beside, measured again as the page scrolls.
   */
  show(mark, anchor = () => mark.ranges.at(-1)?.getBoundingClientRect()) {
    const { make, typeLabel } = Elements;
    const { sentence } = mark;
    const points = Array.from(sentence.text);
    const words = sentence.words.map(({ start, end }) => points.slice(start - sentence.start, end - sentence.start));
    this.element.replaceChildren(
      make(
        "div",
        {},
        typeLabel(sentence),
        make("p", {}, Wording.type(sentence).body),
        words.length > 0 && make("p", { class: "words" }, words.map((word) => `“${word.join("")}”`).join(", ")),
        sentence.quoted && make("p", { class: "muted" }, "These are someone’s quoted words, not the writer’s own."),
        make("p", { class: "muted certainty" }, Wording.certainty(sentence.bias)),
      ),
    );
    clearTimeout(this.#timer);
    this.#shown = { mark, anchor };
    this.#position();
  }

  hide() {
    clearTimeout(this.#timer);
    this.#shown = null;
    this.#position();
  }

  /** @param {PointerEvent} event */
  #onPointer(event) {
    clearTimeout(this.#timer);
    const path = event.composedPath();
    // The reader is selecting text, or using the card or the panel.
    if (event.buttons || path.includes(this.element.getRootNode())) return;
    const [target] = path;
    if (!(target instanceof Element) || !this.marks.length) return;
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
    for (const mark of this.marks) {
      for (const range of mark.ranges) {
        // A menu or a dialog may lie over the mark.
        const uncovered = range.intersectsNode(target) || [...Reading.ancestors(range.startContainer)].includes(target);
        if (!uncovered || !Array.from(range.getClientRects()).some(holds)) continue;
        if (this.#shown?.mark === mark) return;
        this.show(mark, () => {
          const { top, height } = range.getBoundingClientRect();
          return new DOMRect(x, top, 0, height);
        });
        return;
      }
    }
    this.hide();
  }

  #position() {
    const box = this.#shown?.anchor();
    const inView = box !== undefined && box.height > 0 && box.bottom > 0 && box.top < innerHeight;
    if (!this.element.isConnected) return;
    this.element.togglePopover(inView);
    if (!inView) return;
    const { offsetWidth: width, offsetHeight: height, style } = this.element;
    const gap = Card.GAP_PX;
    const top = box.bottom + height + 2 * gap <= innerHeight ? box.bottom + gap : box.top - gap - height;
    style.top = `${Math.max(gap, top)}px`;
    style.left = `${Math.max(gap, Math.min(box.left + (box.width - width) / 2, innerWidth - width - 3 * gap))}px`;
  }
};
