// Writes the markup that the server gets: what the reader can see, and the structure that tells article from menu.

/* exported Capture */
var Capture = (() => {
  /** A list of what to keep, because other attributes carry session ids, form values and megabytes of state. */
  const ATTRIBUTES = new Set(
    `id class role type lang rel href itemprop itemscope itemtype datetime aria-hidden
     data-component data-testid`.split(/\s+/),
  );
  const META_NAMES = /^(og:(type|title|url|site_name|locale)|article:\w+_time|author|date(Published)?)$/i;
  const VOID_ELEMENTS = new Set("area br col hr img input source track wbr".split(" "));

  /** @returns {import("../protocol.js").CapturedPage} */
  function page() {
    const parts = [`<!doctype html><html${attributes(document.documentElement)}><head>${head()}</head>`];
    Reading.walk({
      enter: (element) => parts.push(`<${element.localName}${attributes(element)}>`),
      leave: (element) => parts.push(VOID_ELEMENTS.has(element.localName) ? "" : `</${element.localName}>`),
      text: (node) => parts.push(escape(node.data)),
    });
    parts.push("</html>");
    // A script that cuts a teaser short can leave half of an emoji, which is not valid in UTF-8.
    return { html: parts.join("").toWellFormed(), title: document.title.toWellFormed(), url: address() };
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
