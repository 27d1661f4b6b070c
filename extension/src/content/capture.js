// Writes the markup that the server gets: what the reader can see, and the structure that tells article from menu.

/**
 * @typedef {object} Captured
 * @property {{html: string, title?: string, url: string}} page Without a title, the server finds one in the markup.
 * @property {number | undefined} onScreen About how many sentences the window reaches to, unless that is all.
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
  const SITE_META = /^og:(type|site_name|locale)$/i;
  const STORY_META = /^(og:(title|url)|article:\w+_time|author|date(Published)?)$/i;
  const VOID_ELEMENTS = new Set("area br col hr img input source track wbr".split(" "));

  /**
   * @param {Focus} focus The markup of the other stories is left out. Their paragraphs are still listed.
   * @returns {Steps<Captured>}
   */
  function* page({ story, others: leftOut, isAlone }) {
    const title = story.title.toWellFormed();
    const parts = [`<!doctype html><html${attributes(document.documentElement)}><head>${head(title, isAlone)}</head>`];
    /** @type {Map<Element, string>} */
    const blocks = new Map();
    /** @type {Set<Element>} The blocks of the other stories. */
    const foreign = new Set();
    /** @type {Displayed[]} */
    const headings = [];
    /** @type {Displayed | undefined} The one that the walk is in. */
    let heading;
    /** @type {ShadowRoot[]} */
    const roots = [];
    let [skipping, afterBreak] = [0, false];
    yield* Reading.walk({
      enter(element, isBlock) {
        afterBreak ||= isBlock;
        if (element.shadowRoot) roots.push(element.shadowRoot);
        if (leftOut.has(element)) skipping++;
        if (skipping) return void foreign.add(element);
        parts.push(`<${element.localName}${attributes(element)}>`);
        if (!heading && /^h[12]$/.test(element.localName)) heading = { element, text: "" };
      },
      leave(element, isBlock) {
        afterBreak ||= isBlock;
        if (!skipping && !VOID_ELEMENTS.has(element.localName)) parts.push(`</${element.localName}>`);
        if (leftOut.has(element)) skipping--;
        if (heading?.element !== element) return;
        headings.push({ element, text: tidy(heading.text) });
        heading = undefined;
      },
      text({ data }, block) {
        if (!skipping) parts.push(escape(data));
        const written = (afterBreak ? " " : "") + data;
        blocks.set(block, (blocks.get(block) ?? "") + written);
        if (heading) heading.text += written;
        afterBreak = false;
      },
    });
    const paragraphs = [];
    const own = [];
    for (const [block, written] of blocks) {
      const text = tidy(written);
      if (!foreign.has(block)) own.push({ element: block, text });
      if (Reading.isProse(text)) paragraphs.push({ text, folded: Fold.text(text), look: Reading.look(block) });
      yield;
    }
    // A script that cuts a teaser short can leave half of an emoji, which is not valid in UTF-8.
    const html = `${parts.join("")}</html>`.toWellFormed();
    const url = story.address.startsWith("http") ? withoutSecrets(story.address) : "";
    const headline = Opening.headline(headings, [title, isAlone ? tag("og:title") : ""], tag("og:site_name"));
    const onScreen = yield* Opening.sentences(own, headline?.element);
    return { page: { html, title: headline?.text, url }, onScreen, paragraphs, roots };
  }

  /** @param {string} text */
  function tidy(text) {
    return text.replace(/\s+/g, " ").trim().toWellFormed();
  }

  /** @param {string} property */
  function tag(property) {
    return document.querySelector(`meta[property='${property}']`)?.getAttribute("content") ?? "";
  }

  /**
   * @param {string} title
   * @param {boolean} isAlone On an endless page the tags may be another story's.
   */
  function head(title, isAlone) {
    const tags = [`<title>${escape(title)}</title>`];
    /** @param {string} name */
    const isWanted = (name) => SITE_META.test(name) || (isAlone && STORY_META.test(name));
    for (const meta of document.querySelectorAll("meta")) {
      const key = ["property", "name", "itemprop"].find((key) => isWanted(meta.getAttribute(key) ?? ""));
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

  /** @param {string} address Its fragment may hold a key, and it may begin with a password. */
  function withoutSecrets(address) {
    const { origin, pathname, search } = new URL(address);
    return origin + pathname + search;
  }

  /** @param {string} text */
  function escape(text) {
    return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
  }

  return { page };
})();
