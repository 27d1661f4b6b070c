// Walks the page as the reader sees it. Capturing and locating share the walk, so that they agree on what is text.

/* exported Reading */
var Reading = (() => {
  const OUR_HOST_ID = "prism-local-host";

  /** Code, media, ruby glosses, and controls whose text the reader typed. An <input> has no text, only a value. */
  const NEVER_READ = new Set(
    `script style noscript template link iframe frame object embed svg canvas video audio rt rp
     textarea select datalist output`.split(/\s+/),
  );

  /**
   * @typedef {object} Visitor
   * @property {(element: Element, style: CSSStyleDeclaration) => void} enter
   * @property {(element: Element) => void} leave
   * @property {(node: Text) => void} text
   */

  /**
   * Visits what is rendered, in reading order, through open shadow roots and their slots.
   * @param {Visitor} visitor
   */
  function walk(visitor) {
    const body = document.body ?? document.documentElement;
    visit(body, visitor, getComputedStyle(body).visibility !== "visible");
  }

  /**
   * @param {Element} element
   * @param {Visitor} visitor
   * @param {boolean} veiled Some sites hide the whole page until a script has run, which singles out no text.
   */
  function visit(element, visitor, veiled) {
    if (NEVER_READ.has(element.localName) || element.id === OUR_HOST_ID || isDraft(element)) return;
    const style = getComputedStyle(element);
    // `display: contents` has no box of its own, which checkVisibility takes for hidden.
    if (style.display !== "contents" && !element.checkVisibility()) return;
    visitor.enter(element, style);
    const showsText = veiled || style.visibility === "visible";
    for (const child of renderedChildren(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) visit(/** @type {Element} */ (child), visitor, veiled);
      else if (child.nodeType === Node.TEXT_NODE && showsText) visitor.text(/** @type {Text} */ (child));
    }
    visitor.leave(element);
  }

  /** @param {Element} element */
  function isDraft(element) {
    return (element instanceof HTMLElement && element.isContentEditable) || element.getAttribute("role") === "textbox";
  }

  /**
   * @param {Element} element
   * @returns {Iterable<Node>}
   */
  function renderedChildren(element) {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length ? assigned : (element.shadowRoot ?? element).childNodes;
  }

  /**
   * The elements that a node is drawn inside, nearest first.
   * @param {Node} node
   * @returns {Generator<Element>}
   */
  function* ancestors(node) {
    const parent = /** @type {Element | Text} */ (node).assignedSlot ?? node.parentNode;
    const element = parent instanceof ShadowRoot ? parent.host : parent;
    if (!(element instanceof Element)) return;
    yield element;
    yield* ancestors(element);
  }

  return { OUR_HOST_ID, walk, ancestors };
})();
