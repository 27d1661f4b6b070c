// The panel's section on where the article stands.

/* exported Topics */
var Topics = class {
  #content = Elements.make("div", {});
  /** In a low window only the first topic is in sight. */
  #count = Elements.make("span", {});
  #heading = Elements.make("h2", {}, "Where it stands", this.#count);
  element = Elements.make("section", { class: "topics" }, this.#heading, this.#content);
  #drawn = "";
  /** @type {string[][]} For each topic, the keys of its evidence. */
  #evidence = [];
  #pointer;

  /** @param {Pointer} pointer */
  constructor(pointer) {
    this.#pointer = pointer;
    this.reset();
  }

  reset() {
    this.#drawn = this.#count.textContent = "";
    this.element.ariaBusy = "true";
    this.#content.replaceChildren(Elements.make("p", { class: "muted" }, Wording.STANCE_PENDING));
  }

  /** Stops promising an answer. One that is shown stays. */
  giveUp() {
    if (!this.#drawn) this.#content.replaceChildren(Elements.make("p", { class: "muted" }, "Not worked out."));
    this.element.ariaBusy = null;
  }

  /** @param {import("../protocol.js").Report} report */
  show({ topics, sentences }) {
    const keys = Locate.keysOf(sentences);
    this.#evidence = topics.map(({ evidence }) => evidence.map((i) => keys[i]));
    this.element.ariaBusy = null;
    const drawn = JSON.stringify(topics.map((topic, i) => ({ ...topic, evidence: this.#evidence[i] })));
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#count.textContent = topics.length > 1 ? ` · ${topics.length} topics` : "";
    const rows = topics.map((topic, i) => this.#topic(topic, i));
    this.#content.replaceChildren(...(rows.length ? rows : [Elements.make("p", { class: "muted" }, Wording.NO_TOPIC)]));
  }

  /**
   * @param {import("../protocol.js").Topic} topic
   * @param {number} i
   */
  #topic({ name, left, right, score, stance }, i) {
    const { make } = Elements;
    const dot = make("span", { class: "dot" });
    // A score is given even when no side is named, and a dot off the centre would name one.
    dot.style.left = `${50 + 50 * (stance === "left" || stance === "right" ? score : 0)}%`;
    /** @type {(side: string, label: string, position: string) => HTMLElement} */
    const pole = (side, label, position) =>
      make("p", { class: stance === side ? "taken" : "" }, make("b", {}, label), " ", position);
    return make(
      "div",
      { class: `topic ${stance}` },
      make("div", { class: "row" }, make("h3", {}, name), make("span", { class: "stance" }, Wording.STANCES[stance])),
      make("div", { class: "scale", "aria-hidden": "true" }, dot),
      make("div", { class: "poles" }, pole("left", "Left", left), pole("right", "Right", right)),
      this.#evidence[i].some(this.#pointer.isOnPage) && this.#evidenceButton(name, i),
    );
  }

  /**
   * Each click goes on to the next sentence. The style sheet stretches the button over its whole topic.
   * @param {string} name
   * @param {number} i
   */
  #evidenceButton(name, i) {
    let clicks = 0;
    const next = () => {
      const passages = this.#evidence[i].filter(this.#pointer.isOnPage);
      const n = clicks++ % passages.length;
      if (passages.length > 1) element.textContent = `Evidence ${n + 1} of ${passages.length} · next`;
      this.#pointer.reveal(passages[n], element);
    };
    const attributes = { id: `evidence-${i}`, class: "evidence", "aria-description": name };
    const element = Elements.button(attributes, next, "Show the evidence");
    return element;
  }
};
