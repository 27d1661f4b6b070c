// The panel's "Save to library" and "Other perspectives".

/* exported Library */
var Library = class {
  static PERSPECTIVES = 5;

  /** @type {import("../protocol.js").Report | null} */
  #report = null;
  #status = Elements.make("p", { class: "muted", role: "status" });
  #holder = Elements.make("div", { class: "perspectives", hidden: "" });
  // The library is none of the page's business. A closed root hides the frame, and the frame's origin hides its text,
  // which window.find could otherwise search. Its height is fixed, as that too would tell.
  #hiding = this.#holder.attachShadow({ mode: "closed" });
  #others = Elements.button({ class: "action", "aria-expanded": "false" }, () => this.#toggle(), "Other perspectives");
  #save = Elements.button({ class: "action" }, () => this.#perform("Saving…", () => this.#add()), "Save to library");
  element = Elements.make(
    "div",
    { class: "library" },
    Elements.make("div", { class: "actions" }, this.#save, this.#others),
    this.#status,
    this.#holder,
  );
  #isWaiting = false;
  #hasFailed = false;
  #signal;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
  }

  /** @param {import("../protocol.js").Report | null} report */
  static article(report) {
    const { text, title, url, quotations } = report ?? {};
    return { text, title: title || undefined, url: url || undefined, quotations };
  }

  /** @param {import("../protocol.js").Report} report What was said of another text no longer holds. */
  follow(report) {
    if (report?.text !== this.#report?.text && !this.#isWaiting) this.#status.textContent = "";
    this.#report = report;
  }

  /** The server has answered something else. */
  forgetFailure() {
    if (this.#hasFailed && !this.#isWaiting) this.#status.textContent = "";
  }

  closePerspectives() {
    this.#hiding.replaceChildren();
    this.#setOpen(false);
  }

  /** Says the same whether or not it was there already, because the page can read this. */
  async #add() {
    const article = Library.article(this.#report);
    await Link.ask("save", article);
    return `Saved in your library, on this computer${article.title ? `: “${article.title}”` : "."}`;
  }

  #toggle() {
    if (this.#holder.hidden) return this.#perform("Searching your library…", () => this.#search());
    this.closePerspectives();
  }

  async #search() {
    const query = { ...Library.article(this.#report), k: Library.PERSPECTIVES };
    const found = await Link.ask("perspectives", query, { signal: this.#signal });
    const src = chrome.runtime.getURL("src/perspectives/perspectives.html");
    const frame = Elements.make("iframe", { src, title: "Other perspectives" });
    const dark = getComputedStyle(this.element).colorScheme === "dark";
    /** @type {import("../protocol.js").PerspectivesMessage} */
    const message = { ...found, dark };
    Object.assign(frame.style, { display: "block", width: "100%", height: "100%", border: "0" });
    frame.addEventListener("load", () => frame.contentWindow?.postMessage(message, "*"), { once: true });
    this.#hiding.replaceChildren(frame);
    this.#setOpen(true);
    return "";
  }

  /**
   * @param {string} meanwhile
   * @param {() => Promise<string>} act
   */
  async #perform(meanwhile, act) {
    if (this.#isWaiting) return;
    [this.#isWaiting, this.#status.textContent] = [true, meanwhile];
    try {
      [this.#status.textContent, this.#hasFailed] = [await act(), false];
    } catch (error) {
      [this.#status.textContent, this.#hasFailed] = [Wording.line(Wording.failure(Link.failureOf(error))), true];
    }
    this.#isWaiting = false;
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#holder.hidden = !open;
    this.#others.ariaExpanded = String(open);
  }
};
