// Shows what the panel sends it. It asks the server for nothing, so a page that frames it gains nothing.

/** @import {Perspective, PerspectivesMessage} from "../protocol.js" */

const { make } = Elements;

addEventListener("message", (/** @type {MessageEvent<PerspectivesMessage>} */ { data }) => show(data), { once: true });

/** @param {PerspectivesMessage} message */
function show({ perspectives, library_size, dark }) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  const nothing = library_size
    ? "Your library has nothing else on this story."
    : "Your library is empty. Save articles from other outlets, or add their feeds with “prism-local library add”.";
  const content = perspectives.length ? make("ul", {}, ...perspectives.map(row)) : make("p", { class: "muted" }, nothing);
  document.querySelector("main")?.replaceChildren(content);
}

/** @param {Perspective} perspective */
function row({ title, url, excerpt, topics }) {
  const parsed = URL.parse(url ?? "");
  const address = parsed && /^https?:$/.test(parsed.protocol) ? parsed : null;
  const name = title || "Untitled article";
  const heading = address ? make("a", { href: address.href, target: "_blank", rel: "noreferrer" }, name) : name;
  return make(
    "li",
    {},
    make("h2", {}, heading),
    address !== null && make("p", { class: "muted" }, address.hostname),
    ...topics.map((topic) => make("p", {}, `${topic.name}: ${Wording.STANCES[topic.stance].toLowerCase()}`)),
    make("p", { class: "muted excerpt" }, excerpt),
  );
}

export {};
