// Walks the page as the reader sees it. Capturing and locating share the walk, so that they agree on what is text.

/* exported Reading */
var Reading = (() => {
  const OUR_HOST_ID = "prism-local-host";

  /** Code, media, ruby glosses, and controls whose text the reader typed. An <input> has no text, only a value. */
  const NEVER_READ = new Set(
    `script style noscript template link iframe frame object embed svg canvas video audio rt rp
     textarea select datalist output`.split(/\s+/),
  );

  /** Without a full stop, shorter text is a label, a heading or a clock. */
  const MAX_LABEL_CHARS = 120;

  /**
   * @typedef {object} Visitor
   * @property {(element: Element, isBlock: boolean) => void} enter
   * @property {(element: Element, isBlock: boolean) => void} leave
   * @property {(node: Text, block: Element) => void} text
   */

  /**
   * Visits what is rendered, in reading order, through open shadow roots and their slots.
   * @param {Visitor} visitor
   * @returns {Steps<void>}
   */
  function* walk(visitor) {
    const body = document.body ?? document.documentElement;
    // Some sites hide the whole page until a script has run, which singles out no text.
    const veiled = getComputedStyle(body).visibility !== "visible";
    /** @type {{element?: Element, block: Element, showsText: boolean, children: Iterator<Node>}[]} */
    const open = [{ block: body, showsText: false, children: [body].values() }];
    for (let parent; (parent = open.at(-1)); yield) {
      const { value: node, done } = parent.children.next();
      if (done) {
        open.pop();
        if (parent.element) visitor.leave(parent.element, parent.block === parent.element);
      } else if (node.nodeType === Node.TEXT_NODE) {
        if (parent.showsText) visitor.text(/** @type {Text} */ (node), parent.block);
      } else if (node.nodeType === Node.ELEMENT_NODE) {
        const element = /** @type {Element} */ (node);
        if (isNeverRead(element)) continue;
        const { display, visibility } = getComputedStyle(element);
        // `display: contents` has no box of its own, which checkVisibility takes for hidden.
        if (display !== "contents" && !element.checkVisibility()) continue;
        const isBlock = element.localName === "br" || !/^(inline|contents|ruby)/.test(display);
        visitor.enter(element, isBlock);
        const [block, showsText] = [isBlock ? element : parent.block, veiled || visibility === "visible"];
        open.push({ element, block, showsText, children: renderedChildren(element).values() });
      }
    }
  }

  /** @param {Element} element */
  function isNeverRead(element) {
    return NEVER_READ.has(element.localName) || element.id === OUR_HOST_ID || isDraft(element);
  }

  /** @param {Element} element */
  function isDraft(element) {
    return (element instanceof HTMLElement && element.isContentEditable) || element.getAttribute("role") === "textbox";
  }

  /**
   * A copy, because the page may change between two steps of the walk.
   * @param {Element} element
   * @returns {Node[]}
   */
  function renderedChildren(element) {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (assigned.length) return assigned;
    const children = [];
    for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) children.push(child);
    return children;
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

  /**
   * Equal for blocks that are marked up alike.
   * @param {Element} block
   */
  function look(block) {
    return [block, block.parentElement].map((element) => `${element?.localName}.${element?.className}`).join(" in ");
  }

  /** @param {string} text */
  function isProse(text) {
    return /[^\s.]{2}[.!?…](?!\d)/u.test(text) || text.trim().length > MAX_LABEL_CHARS;
  }

  return { OUR_HOST_ID, walk, isNeverRead, ancestors, look, isProse };
})();
