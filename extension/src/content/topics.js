// The panel's section on where the article stands.

/* exported Topics */
var Topics = class {
  #content = Elements.make("div", {});
  /** In a low window only the first topic is in sight. */
  #count = Elements.make("span", {});
  #heading = Elements.make("h2", {}, "Where it stands", this.#count);
  element = Elements.make("section", { class: "topics" }, this.#heading, this.#content);
  #drawn = "";
  #pointer;

  /** @param {Pointer} pointer */
  constructor(pointer) {
    this.#pointer = pointer;
    this.reset();
  }

  reset() {
    this.#drawn = this.#count.textContent = "";
    this.element.ariaBusy = "true";
    this.#content.replaceChildren(Elements.make("p", { class: "muted" }, Wording.PENDING));
  }

  /** Stops promising an answer. One that is shown stays. */
  giveUp() {
    if (!this.#drawn) this.#content.replaceChildren(Elements.make("p", { class: "muted" }, "Not worked out."));
    this.element.ariaBusy = null;
  }

  /** @param {import("../protocol.js").Report} report Its main topic is the first. */
  show({ topics, sentences }) {
    const keys = Locate.keysOf(sentences);
    const shown = topics.map(({ name, left, right, score, stance, evidence, strongest }) => {
      const steps = Array.from(new Set(strongest === null ? evidence : [strongest, ...evidence]), (i) => keys[i]);
      return { name, left, right, score, stance, steps, quote: strongest === null ? "" : sentences[strongest].text };
    });
    this.element.ariaBusy = null;
    if (JSON.stringify(shown) === this.#drawn) return;
    this.#drawn = JSON.stringify(shown);
    this.#count.textContent = topics.length > 1 ? ` · ${topics.length} topics` : "";
    const rows = shown.map((topic, i) => this.#topic(topic, i));
    this.#content.replaceChildren(...(rows.length ? rows : [Elements.make("p", { class: "muted" }, Wording.NO_TOPIC)]));
  }

  /**
   * @param {Omit<import("../protocol.js").Topic, "evidence" | "strongest"> & {steps: string[], quote: string}} topic
   * @param {number} i
   */
  #topic({ name, left, right, score, stance, steps, quote }, i) {
    const { make } = Elements;
    const dot = make("span", { class: "dot" });
    // A score is given even when no side is named, and a dot off the centre would name one.
    dot.style.left = `${50 + 50 * (stance === "mixed" ? 0 : score)}%`;
    /** @type {(side: string, label: string, position: string) => HTMLElement} */
    const pole = (side, label, position) =>
      make("p", { class: stance === side ? "taken" : "" }, make("b", {}, label), " ", position);
    const [opening, noun] = stance === "none" ? ["Show where it comes up", "Mention"] : ["Show the evidence", "Evidence"];
    const step = this.#pointer.stepper(steps, (place) => (button.textContent = `${noun} ${place}`));
    // The style sheet stretches it over its whole topic.
    const attributes = { id: `evidence-${i}`, class: "evidence", "aria-description": name };
    /** @type {HTMLElement} */
    const button = Elements.button(attributes, () => step(button), opening);
    return make(
      "div",
      { class: `topic ${stance}` },
      make("div", { class: "row" }, make("h3", {}, name), make("span", { class: "stance" }, Wording.STANCES[stance])),
      // To find no side is not to find the article in the middle.
      stance !== "none" && make("div", { class: "scale", "aria-hidden": "true" }, dot),
      make("div", { class: "poles" }, pole("left", "Left", left), pole("right", "Right", right)),
      quote !== "" && make("blockquote", {}, quote),
      steps.some(this.#pointer.isOnPage) && button,
    );
  }
};
