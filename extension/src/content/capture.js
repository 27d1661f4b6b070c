// Writes the markup that the server gets: what the reader can see, and the structure that tells article from menu.

/**
 * @typedef {object} Captured
 * @property {{html: string, title: string, url: string}} page
 * @property {{text: string, folded: string, look: string}[]} paragraphs Every block of prose, in the article or not.
 * @property {ShadowRoot[]} roots
 */

/* exported Capture */
var Capture = (() => {
  /** A list of what to keep, because other attributes carry session ids, form values and megabytes of state. */
  const ATTRIBUTES = new Set(
    `id class role type lang rel href itemprop itemscope itemtype datetime aria-hidden
     data-component data-testid`.split(/\s+/),
  );
  const META_NAMES = /^(og:(type|title|url|site_name|locale)|article:\w+_time|author|date(Published)?)$/i;
  const VOID_ELEMENTS = new Set("area br col hr img input source track wbr".split(" "));

  /**
   * @param {Set<Element>} leftOut Elements whose markup is not wanted. Their paragraphs are still listed.
   * @returns {Steps<Captured>}
   */
  function* page(leftOut) {
    const parts = [`<!doctype html><html${attributes(document.documentElement)}><head>${head()}</head>`];
    /** @type {Map<Element, string>} */
    const blocks = new Map();
    /** @type {ShadowRoot[]} */
    const roots = [];
    let [skipping, afterBreak] = [0, false];
    yield* Reading.walk({
      enter(element, isBlock) {
        afterBreak ||= isBlock;
        if (element.shadowRoot) roots.push(element.shadowRoot);
        if (leftOut.has(element)) skipping++;
        if (!skipping) parts.push(`<${element.localName}${attributes(element)}>`);
      },
      leave(element, isBlock) {
        afterBreak ||= isBlock;
        if (!skipping && !VOID_ELEMENTS.has(element.localName)) parts.push(`</${element.localName}>`);
        if (leftOut.has(element)) skipping--;
      },
      text({ data }, block) {
        if (!skipping) parts.push(escape(data));
        blocks.set(block, (blocks.get(block) ?? "") + (afterBreak ? " " : "") + data);
        afterBreak = false;
      },
    });
    const paragraphs = [];
    for (const [block, written] of blocks) {
      const text = written.replace(/\s+/g, " ").trim().toWellFormed();
      if (Reading.isProse(text)) paragraphs.push({ text, folded: Fold.text(text), look: Reading.look(block) });
      yield;
    }
    // A script that cuts a teaser short can leave half of an emoji, which is not valid in UTF-8.
    const html = `${parts.join("")}</html>`.toWellFormed();
    return { page: { html, title: document.title.toWellFormed(), url: address() }, paragraphs, roots };
  }

  function head() {
    const tags = [`<title>${escape(document.title)}</title>`];
    for (const meta of document.querySelectorAll("meta")) {
      const key = ["property", "name", "itemprop"].find((key) => META_NAMES.test(meta.getAttribute(key) ?? ""));
      if (key) tags.push(`<meta ${key}="${meta.getAttribute(key)}" content="${escape(meta.content)}">`);
    }
    return tags.join("");
  }

  /** @param {Element} element */
  function attributes(element) {
    return element
      .getAttributeNames()
      .filter((name) => ATTRIBUTES.has(name))
      .map((name) => {
        const value = element.getAttribute(name) ?? "";
        return ` ${name}="${escape(name === "href" ? value.replace(/\?.*|^(data|javascript):.*/is, "") : value)}"`;
      })
      .join("");
  }

  function address() {
    return location.protocol.startsWith("http") ? location.origin + location.pathname + location.search : "";
  }

  /** @param {string} text */
  function escape(text) {
    return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
  }

  return { page };
})();
