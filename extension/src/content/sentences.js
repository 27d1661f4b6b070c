// The panel's list of marked sentences, with the choices of what to mark.

/* exported Sentences */
var Sentences = class {
  #heading = Elements.make("h2", {});
  #choice = Elements.make("div", { class: "choice", role: "group", "aria-label": "Sensitivity" });
  #note = Elements.make("p", { class: "muted" });
  #list = Elements.make("ol", {});
  #quotedCount = Elements.make("span", { class: "muted" });
  /** @type {HTMLElement} */
  #quoted = Elements.toggle(
    { id: "quoted", class: "switch", role: "switch", title: Wording.QUOTED.body },
    () => Settings.write({ marksQuoted: this.#quoted.ariaChecked !== "true" }),
    Wording.QUOTED.title,
    this.#quotedCount,
  );
  element = Elements.make("section", { class: "sentences" }, this.#heading, this.#choice, this.#quoted, this.#note, this.#list);
  /**
   * A row that has not changed is left alone, so that a live page does not take the focus from it.
   * @type {Map<string, HTMLElement>}
   */
  #rows = new Map();
  #pointer;

  /** @param {Pointer} pointer */
  constructor(pointer) {
    this.#pointer = pointer;
    for (const [value, { title, body }] of Object.entries(Wording.SENSITIVITIES)) {
      const choose = () => Settings.write({ sensitivity: /** @type {SettingValues["sensitivity"]} */ (value) });
      this.#choice.append(Elements.button({ id: value, title: body }, choose, title));
    }
    this.#list.addEventListener("keydown", (event) => {
      const buttons = Array.from(this.#list.querySelectorAll("button"));
      const at = buttons.findIndex((element) => element === event.target);
      const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: buttons.length - 1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      buttons[to]?.focus();
    });
  }

  /**
   * @param {Located[]} marks
   * @param {object} about
   * @param {string} about.heading
   * @param {number} about.hidden How many more there are of the types that are switched off.
   * @param {number} about.quoted How many are others' bias, whether or not they are among `marks`.
   * @param {boolean} about.marksQuoted
   * @param {boolean} about.isWhole Whether all of the article has been read.
   * @param {string} about.sensitivity
   * @param {(mark: Located) => boolean} about.isDisputed
   * @returns {Steps<void>}
   */
  *show(marks, { heading, hidden, quoted, marksQuoted, isWhole, sensitivity, isDisputed }) {
    this.#heading.textContent = heading;
    for (const each of this.#choice.children) each.ariaPressed = String(each.id === sensitivity);
    this.#quoted.ariaChecked = String(marksQuoted);
    this.#quotedCount.textContent = quoted ? ` · ${quoted} found` : "";
    const notes = [hidden > 0 && `Your settings hide ${hidden} of other types.`, isWhole && !marks.length && Wording.NO_MARKS];
    this.#note.textContent = notes.filter(Boolean).join(" ");

    const keys = new Set(marks.map(({ key }) => key));
    for (const [key, row] of this.#rows) if (!keys.has(key) && this.#rows.delete(key)) row.remove();
    /** @type {Element | null} */
    let previous = null;
    for (const mark of marks) {
      const row = this.#rows.get(mark.key) ?? this.#newRow(mark.key);
      Sentences.#fill(/** @type {Element} */ (row.firstElementChild), mark, isDisputed(mark));
      /** @type {Element | null} */
      const place = previous ? previous.nextElementSibling : this.#list.firstElementChild;
      if (place !== row) this.#list.insertBefore(row, place);
      previous = row;
      yield;
    }
  }

  /** @param {string} key */
  #newRow(key) {
    const reveal = () => this.#pointer.reveal(key, element);
    const element = Elements.button({}, reveal);
    element.addEventListener("focus", () => element.matches(":focus-visible") && reveal());
    const row = Elements.make("li", {}, element);
    this.#rows.set(key, row);
    return row;
  }

  /**
   * @param {Element} element
   * @param {Located} mark
   * @param {boolean} isDisputed
   */
  static #fill(element, mark, isDisputed) {
    const { sentence, ranges, isHeadline } = mark;
    const { make, typeLabel } = Elements;
    const notes = [
      isHeadline && "headline",
      sentence.voice !== "writer" && sentence.voice,
      isDisputed && "you disagree",
      !ranges.length && "not found on the page",
    ];
    const label = make("span", { class: "muted" }, notes.filter(Boolean).join(", "));
    const parts = [make("span", { class: "row" }, typeLabel(sentence), label), make("span", { class: "text" }, sentence.text)];
    const description = [Wording.reason(mark), Wording.whose(sentence), Wording.certainty(sentence.bias)];
    element.setAttribute("aria-description", description.filter(Boolean).join(" "));
    if (element.textContent !== parts.map((part) => part.textContent).join("")) element.replaceChildren(...parts);
  }
};
