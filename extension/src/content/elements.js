// Builds our own elements. Strings only ever become text nodes, so page text that looks like markup stays text.

/* exported Elements */
var Elements = (() => {
  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Record<string, string>} attributes
   * @param {...(Node | string | false)} children
   */
  function make(tag, attributes, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children.filter((child) => child !== false));
    return element;
  }

  /**
   * @param {Record<string, string>} attributes
   * @param {() => void} onClick
   * @param {...(Node | string | false)} children
   */
  function button(attributes, onClick, ...children) {
    const element = make("button", { type: "button", ...attributes }, ...children);
    // The page's scripts can reach our buttons, and must not be able to set the server to work.
    element.addEventListener("click", (event) => event.isTrusted && onClick());
    return element;
  }

  /**
   * A button whose second press would undo its first. A double click, or a key that is held, counts once.
   * @type {typeof button}
   */
  function toggle(attributes, onClick, ...children) {
    const element = make("button", { type: "button", ...attributes }, ...children);
    element.addEventListener("click", (event) => event.isTrusted && event.detail < 2 && onClick());
    element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
    return element;
  }

  /**
   * The name of a sentence's type, underlined as its mark is, so that it doubles as the key.
   * @param {import("../protocol.js").Sentence} sentence
   */
  function typeLabel(sentence) {
    return make("span", { class: `type ${sentence.type}` }, Wording.type(sentence).title);
  }

  /**
   * @param {Notice} notice
   * @param {...(Node | false)} actions
   */
  function notice({ title, body }, ...actions) {
    const text = body.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part));
    return make("section", { class: "notice" }, make("h2", {}, title), make("p", {}, ...text), ...actions);
  }

  return { make, button, toggle, typeLabel, notice };
})();
