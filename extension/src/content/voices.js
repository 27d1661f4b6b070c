// The panel's section on who is heard.

/* exported Voices */
var Voices = class {
  #summary = Elements.make("span", {});
  #content = Elements.make("div", { class: "groups", hidden: "" });
  #toggle = Elements.toggle({ "aria-expanded": "false" }, () => this.#setOpen(!this.#isOpen), "Who is heard", this.#summary);
  element = Elements.make("section", { class: "voices" }, Elements.make("h2", {}, this.#toggle), this.#content);
  #drawn = "";
  #isOpen = false;
  #pointer;

  /** @param {Pointer} pointer */
  constructor(pointer) {
    this.#pointer = pointer;
    this.reset();
  }

  reset() {
    this.#drawn = this.#summary.textContent = "";
    this.#content.replaceChildren(Elements.make("p", { class: "muted" }, Wording.PENDING));
  }

  /**
   * @param {import("../protocol.js").Report} report
   * @param {boolean} hasRoom Whether to begin open. After that, only the reader opens or closes it.
   */
  show({ sources, sentences }, hasRoom) {
    const keys = Locate.keysOf(sentences);
    const heard = sources.map((source, n) => ({ ...source, n, keys: source.sentences.map((i) => keys[i]) }));
    const drawn = JSON.stringify(heard);
    if (drawn === this.#drawn) return;
    if (!this.#drawn && hasRoom && heard.length) this.#setOpen(true);
    this.#drawn = drawn;

    const { make } = Elements;
    const most = Math.max(...heard.map(({ keys }) => keys.length));
    const groups = [
      { title: "Named", members: heard.filter(({ named }) => named) },
      { title: "Unnamed", members: heard.filter(({ named }) => !named) },
    ].filter(({ members }) => members.length);
    const counts = groups.map(({ title, members }) => `${members.length} ${title.toLowerCase()}`);
    this.#summary.textContent = ` · ${counts.join(", ") || "none found"}`;
    const lists = groups.map(({ title, members }) =>
      make("div", { role: "group", "aria-label": title }, make("h3", {}, title), ...members.map((each) => this.#row(each, most))),
    );
    this.#content.replaceChildren(...(lists.length ? lists : [make("p", { class: "muted" }, Wording.NO_SOURCES)]));
  }

  /**
   * @param {{name: string, n: number, keys: string[]}} source
   * @param {number} most The sentences of the one who is heard most.
   */
  #row({ name, n, keys }, most) {
    const { make } = Elements;
    const amount = make("span", { class: "muted amount" }, Wording.sentences(keys.length));
    const bar = make("span", { class: "bar" });
    bar.style.width = `${(100 * keys.length) / most}%`;
    const step = this.#pointer.stepper(keys, (place) => (amount.textContent = place));
    const label = make("span", { class: "row" }, make("span", {}, name), amount);
    const element = Elements.button({ id: `source-${n}`, class: "source" }, () => step(element), label, bar);
    return element;
  }

  /** @param {boolean} open */
  #setOpen(open) {
    [this.#isOpen, this.#content.hidden, this.#toggle.ariaExpanded] = [open, !open, String(open)];
  }
};
