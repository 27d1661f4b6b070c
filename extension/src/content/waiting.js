// The notice of a wait. It changes in place, as a download brings a new figure every second.

/* exported Waiting */
var Waiting = class {
  #title = Elements.make("h2", {});
  #body = Elements.make("p", {});
  #bar = Elements.make("progress", { "aria-label": "Getting the models" });
  element = Elements.make("section", { class: "notice working" }, this.#title, this.#bar, this.#body);

  /** @param {Wait} wait */
  show({ title, body, share }) {
    this.#title.textContent = title;
    this.#body.textContent = body;
    this.#bar.hidden = share === undefined;
    this.#bar.value = share ?? 0;
  }
};
