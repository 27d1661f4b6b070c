// Keeps a story's text, title and address together on an endless page, which changes the last two as the reader scrolls.

/**
 * @typedef {object} Story
 * @property {string} headline Empty for the only story of its page.
 * @property {string} title
 * @property {string} address Empty if we cannot tell which is its own.
 *
 * @typedef {object} Focus What to capture.
 * @property {Story} story
 * @property {Set<Element>} others The rest of the stories.
 * @property {boolean} isAlone Whether the page's own title and tags are about it.
 */

/* exported Stories */
var Stories = class {
  /** @type {Story[]} In the order in which they were met. */
  #known = [];
  /** @type {Story | undefined} */
  #current;
  /** The page's address and title when it last showed the current story. */
  #shown = { address: "", title: "" };
  #isEndless = false;

  get areSeveral() {
    return Headlines.divide(this.#isEndless).length > 0;
  }

  /** @returns {Focus | null} Null if the address and the title are of nothing that we can find on the page. */
  focus() {
    const [parts, address] = [Headlines.divide(this.#isEndless), Watch.currentAddress()];
    this.#isEndless ||= parts.length > 0;
    const [first] = this.#known;
    // Stories are added below the first.
    if (first && !first.headline && parts.length) first.headline = parts[0].headline;
    const moved = this.#current ? this.#storyAt(address, parts) : this.#meet(address, parts);
    if (!moved && address !== this.#shown.address && document.title !== this.#shown.title) return null;
    const story = (this.#current = moved ?? /** @type {Story} */ (this.#current));
    this.#shown = { address, title: document.title };

    // A live page may rewrite its headline.
    const own = parts.find(({ headline }) => headline === story.headline) ?? (story === first ? parts[0] : undefined);
    const others = new Set(own && parts.filter((part) => part !== own).flatMap(({ elements }) => elements));
    if (!this.#isEndless) story.title = document.title;
    return { story, others, isAlone: !this.#isEndless };
  }

  /**
   * The story that the reader is at when we first look.
   * @param {string} address
   * @param {Part[]} parts
   */
  #meet(address, parts) {
    const titled = parts.find(({ isTitled }) => isTitled);
    if (!parts.length || !Headlines.hasMoved() || (titled && titled !== parts[0])) {
      return this.#add(titled ?? parts.at(0), address);
    }
    // Some pages change only their address, and some never do and were reached without a reload.
    const inView = parts.findLast(Stories.#isInView) ?? parts[0];
    return this.#add(inView, inView === parts[0] ? address : "");
  }

  /**
   * @param {string} address
   * @param {Part[]} parts
   * @returns {Story | undefined}
   */
  #storyAt(address, parts) {
    const exact = this.#known.find((story) => story.address === address);
    if (exact || (address === this.#shown.address && !this.#current?.address)) return exact;
    const unmet = parts.filter(({ headline }) => !this.#known.some((story) => story.headline === headline));
    const titled = unmet.find(({ isTitled }) => isTitled);
    if (titled) return this.#add(titled, address);
    // Sites add and strip tracking parameters, which makes no new story.
    /** @param {string} url */
    const path = (url) => url.replace(/\?[^#]*/, "");
    const same = this.#known.filter((story) => path(story.address) === path(address));
    if (same.length) return same.find(({ title }) => title === document.title);
    const inView = unmet.findLast(Stories.#isInView);
    return inView && this.#add(inView, address);
  }

  /**
   * @param {Part | undefined} part
   * @param {string} address
   */
  #add(part, address) {
    const story = { headline: part?.headline ?? "", title: !part || part.isTitled ? document.title : part.headline, address };
    this.#known.push(story);
    return story;
  }

  /** @param {Part} part */
  static #isInView({ elements }) {
    return elements.map((each) => each.getBoundingClientRect()).some(({ top, bottom }) => bottom > 0 && top < innerHeight);
  }
};
