// "I disagree": the card's controls, and what the reader has said about this page's marks.

/* exported Corrections */
var Corrections = class {
  /** Together with the sentence, about as much as the model reads at once. */
  static CONTEXT_SENTENCES = 8;

  /**
   * By the sentence's key, oldest first. A sentence has several if it was corrected in different contexts.
   * @type {Map<string, import("../protocol.js").Correction[]>}
   */
  #saved = new Map();
  /** @type {Line[]} */
  #lines = [];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Located} mark */
  has({ key }) {
    return this.#saved.has(key);
  }

  /** @param {Located} mark */
  isRejected(mark) {
    return this.#verdictOn(mark)?.label === "none";
  }

  /**
   * Asks the server what the reader has said of these sentences.
   * @param {Reports} reports
   * @param {AbortSignal} signal
   */
  async recall(reports, signal) {
    this.#lines = Locate.lines(reports);
    await this.#lookUp(signal);
  }

  /**
   * @param {Located} mark
   * @param {() => void} onResize
   */
  controls(mark, onResize) {
    const { make, toggle: button } = Elements;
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
    // The button does what it says, even if the verdict has changed since it was drawn.
    let isRestoring = false;
    const toggle = button({ class: "action" }, () => perform(() => (isRestoring ? this.#retract(mark) : this.#reject(mark))));
    for (const [type, { title }] of Object.entries(Wording.TYPES)) {
      if (type === mark.sentence.type) continue;
      const choose = () => perform(() => this.#save(mark, type));
      otherTypes.append(button({ class: `type ${type}`, value: type }, choose, title));
    }
    const draw = () => {
      const verdict = this.#verdictOn(mark);
      const label = verdict?.label;
      isRestoring = Boolean(verdict);
      toggle.textContent = isRestoring ? "Restore the mark" : "I disagree";
      note.textContent = Corrections.#explain(verdict);
      otherTypes.hidden = !label;
      for (const each of otherTypes.querySelectorAll("button")) each.ariaPressed = String(each.value === label);
    };
    draw();
    return make("div", { class: "correction" }, make("div", { class: "row" }, toggle, note), otherTypes);
  }

  /** @param {import("../protocol.js").Correction | undefined} verdict */
  static #explain(verdict) {
    if (!verdict) {
      const where = chrome.extension.inIncognitoContext ? ", even from this private window" : "";
      return `Saves this sentence and those around it on this computer${where}.`;
    }
    /** @param {typeof verdict.label} label */
    const name = (label) => (label === "none" ? "not biased" : Wording.TYPES[label].title.toLowerCase());
    const [saved, last] = [`Saved on this computer as ${name(verdict.label)}`, verdict.earlier.at(-1)];
    if (last) return `${saved}, in place of “${name(last)}”.`;
    return verdict.label === "none" ? `${saved}. Or is it biased in another way?` : `${saved}.`;
  }

  /** @param {Located} mark */
  #verdictOn({ key }) {
    return this.#saved.get(key)?.at(-1);
  }

  /** @param {AbortSignal} [signal] */
  async #lookUp(signal) {
    const found = [];
    for (const [{ headline, sentences }, lines] of Map.groupBy(this.#lines, ({ report }) => report)) {
      if (!lines.some(({ sentence }) => sentence.flagged)) continue;
      const article = { headline: headline?.text, sentences: sentences.map(({ text }) => text) };
      /** @type {{corrections: (import("../protocol.js").Correction & {index: number | null})[]}} */
      const { corrections } = await Link.ask("recall", article, { signal });
      const keys = new Map(lines.map(({ isHeadline, index, key }) => [isHeadline ? null : index, key]));
      found.push(...corrections.map((each) => ({ ...each, key: keys.get(each.index) ?? "" })));
    }
    this.#saved = Map.groupBy(found, ({ key }) => key);
  }

  /**
   * Another tab may have given a verdict meanwhile. The reader is then shown that one.
   * @param {Located} mark
   */
  async #reject(mark) {
    await this.#lookUp();
    if (!this.has(mark)) await this.#save(mark, "none");
  }

  /**
   * @param {Located} mark
   * @param {string} label
   */
  async #save(mark, label) {
    const { report, index, sentence, key, isHeadline } = mark;
    /** @type {(start: number, end: number) => string[]} */
    const texts = (start, end) => report.sentences.slice(Math.max(0, start), Math.max(0, end)).map(({ text }) => text);
    // The server knows a correction by its context, so a change of mind repeats that even if the page has grown.
    const { before, after } = this.#verdictOn(mark) ?? {
      before: texts(index - Corrections.CONTEXT_SENTENCES, index),
      after: texts(index + 1, index + 1 + Corrections.CONTEXT_SENTENCES),
    };
    const stored = await Link.ask("correct", {
      text: sentence.text,
      before,
      after,
      headline: isHeadline,
      label,
      model_type: sentence.type,
      model_voice: sentence.voice,
      model_bias: sentence.bias,
      model_version: report.models.hierbias,
    });
    this.#saved.set(key, [...(this.#saved.get(key) ?? []).slice(0, -1), { ...stored, before, after }]);
  }

  /** @param {Located} mark */
  async #retract({ key }) {
    for (const { id } of this.#saved.get(key) ?? []) await Link.ask("retract", { id });
    this.#saved.delete(key);
  }
};
