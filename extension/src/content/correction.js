// "I disagree": the card's controls, and what the reader has said about this page's marks.

/* exported Corrections */
var Corrections = class {
  /** Together with the sentence, about as much as the model reads at once. */
  static CONTEXT_SENTENCES = 8;

  /** @type {Map<string, {id: string, label: string, report: import("../protocol.js").Report, index: number}>} */
  #saved = new Map();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Located} mark */
  has({ key }) {
    return this.#saved.has(key);
  }

  /**
   * @param {Located} mark
   * @param {() => void} onResize
   */
  controls(mark, onResize) {
    const { make, button } = Elements;
    const note = make("p", { class: "muted", role: "status" });
    const otherTypes = make("div", { class: "others", role: "group", "aria-label": "Biased in another way" });
    let isWaiting = false;
    /** @param {() => Promise<void>} change */
    const perform = async (change) => {
      if (isWaiting) return;
      isWaiting = true;
      try {
        await change();
        draw();
        this.#onChange();
      } catch (error) {
        note.textContent = `Nothing was changed. ${Wording.line(Wording.failure(Link.failureOf(error)))}`;
      }
      isWaiting = false;
      onResize();
    };
    const toggle = button({ class: "action" }, () =>
      perform(() => (this.has(mark) ? this.#retract(mark) : this.#save(mark, "none"))),
    );
    for (const [type, { title }] of Object.entries(Wording.TYPES)) {
      if (type === mark.sentence.type) continue;
      const choose = () => perform(() => this.#save(mark, type));
      otherTypes.append(button({ class: `type ${type}`, value: type }, choose, title));
    }
    const draw = () => {
      const label = this.#saved.get(mark.key)?.label;
      toggle.textContent = label ? "Undo" : "I disagree";
      note.textContent = Corrections.#explain(label);
      otherTypes.hidden = !label;
      for (const each of otherTypes.querySelectorAll("button")) each.ariaPressed = String(each.value === label);
    };
    draw();
    return make("div", { class: "correction" }, make("div", { class: "row" }, toggle, note), otherTypes);
  }

  /** @param {string | undefined} label */
  static #explain(label) {
    if (label === "none") return "Saved on this computer as not biased. Or is it biased in another way?";
    if (label) return "Saved on this computer, with the type that you chose.";
    const where = chrome.extension.inIncognitoContext ? ", even from this private window" : "";
    return `Saves this sentence and those around it on this computer${where}.`;
  }

  /**
   * @param {Located} mark
   * @param {string} label
   */
  async #save(mark, label) {
    // The server knows a correction by its context, so a change of mind repeats that even if the page has grown.
    const { report, index } = this.#saved.get(mark.key) ?? mark;
    /** @type {(start: number, end: number) => string[]} */
    const texts = (start, end) => report.sentences.slice(Math.max(0, start), end).map(({ text }) => text);
    const { id } = await Link.ask("correct", {
      text: mark.sentence.text,
      before: texts(index - Corrections.CONTEXT_SENTENCES, index),
      after: texts(index + 1, index + 1 + Corrections.CONTEXT_SENTENCES),
      label,
      model_type: mark.sentence.type,
      model_bias: mark.sentence.bias,
      model_version: report.models.hierbias,
    });
    this.#saved.set(mark.key, { id, label, report, index });
  }

  /** @param {Located} mark */
  async #retract({ key }) {
    await Link.ask("retract", { id: this.#saved.get(key)?.id });
    this.#saved.delete(key);
  }
};
