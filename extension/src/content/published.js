// Whether the page shows itself to be a published article, which it must before it is read without a click.
// Prose proves nothing, as a letter has it too. What counts is what a publisher tells search engines.

/* exported Published */
var Published = (() => {
  /** schema.org's types for articles and blog posts. Those for messages and forum posts end otherwise. */
  const ARTICLE_TYPE = /(Article|BlogPosting)$/;

  /** Document editors call their pages articles too, but give no date of publication. */
  function isHere() {
    const described = linkedData();
    const types = [...described.flatMap((each) => each["@type"]), ...values("[itemtype]", "itemtype")];
    const isArticle = meta("og:type").includes("article") || types.some((type) => ARTICLE_TYPE.test(type));
    const isDated =
      described.some((each) => each.datePublished) ||
      meta("article:published_time").length > 0 ||
      document.querySelector("[itemprop~=datePublished]") !== null;
    const isUnlisted = meta("robots").some((rules) => /(^|,)\s*none\b|noindex/i.test(rules));
    const addresses = [...values("link[rel~=canonical]", "href"), ...meta("og:url")];
    return isArticle && isDated && !isUnlisted && addresses.some(isThisAddress);
  }

  /**
   * An app can go from an article to the reader's messages and keep the article's tags, and a mail can bring tags of its
   * own. The host is not compared, as editions and mobile sites name their main one.
   * @param {string} address
   */
  function isThisAddress(address) {
    const [stated, here] = [URL.parse(address, document.baseURI), new URL(Watch.currentAddress())];
    /** @param {URL} url */
    const place = ({ pathname, hash }) => pathname.replace(/\/(amp\/?)?$/, "") + hash;
    if (!stated || place(stated) !== place(here)) return false;
    // The query is mostly tracking, except on a site that has nothing else to tell its pages by.
    return place(here) !== "" || [...stated.searchParams].every(([name, value]) => here.searchParams.has(name, value));
  }

  /** @returns {Record<string, any>[]} What the page's JSON-LD describes, without what those things list or link. */
  function linkedData() {
    return Array.from(document.querySelectorAll("script[type='application/ld+json']")).flatMap(({ textContent }) => {
      try {
        // Publishers leave line breaks in their strings, and search engines forgive it.
        const data = JSON.parse((textContent ?? "").replace(/\s/g, " "));
        return [data].flat().flatMap((each) => each["@graph"] ?? each).filter(Boolean);
      } catch {
        return [];
      }
    });
  }

  /** @param {string} name */
  function meta(name) {
    return values(`meta[property='${name}' i], meta[name='${name}' i]`, "content");
  }

  /**
   * @param {string} selector
   * @param {string} attribute
   */
  function values(selector, attribute) {
    return Array.from(document.querySelectorAll(selector), (each) => each.getAttribute(attribute)?.trim() ?? "").filter(Boolean);
  }

  return { isHere };
})();
