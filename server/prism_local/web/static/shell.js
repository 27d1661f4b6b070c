// What every page shares: the header, the navigation, signing in, and the line that reports progress.

import { NEEDS_LINK, adoptToken, hasToken, keepToken } from "./api.js";
import { byId, element } from "./elements.js";

const PAGES = { "/": "Analyse", "/compare": "Compare", "/topics": "Topics", "/library": "Library", "/pair": "Pair" };

/**
 * Draws the header above the page's `main`, with advice if the page has no token.
 * @returns {boolean} Whether the page is signed in.
 */
export function openPage() {
  adoptToken();
  // Pasting the link over this page's address changes only the fragment.
  addEventListener("hashchange", () => adoptToken() && location.reload());
  const [top, notice] = [header(), advice()];
  document.body.prepend(top, ...(hasToken() ? [] : [notice]));
  addEventListener("signedout", () => notice.isConnected || top.after(notice));
  return hasToken();
}

/** @param {string} message Shown in the page's `#status`. */
export function say(message) {
  byId("status").textContent = message;
}

function header() {
  const icon = Object.assign(element("img", ""), { src: "/static/icon.svg", alt: "", width: 28, height: 28 });
  const links = Object.entries(PAGES).map(([path, name]) => {
    const link = Object.assign(element("a", "", name), { href: path });
    if (path === location.pathname) link.setAttribute("aria-current", "page");
    return link;
  });
  return element("header", "site", icon, element("b", "", "prism-local"), element("nav", "", ...links));
}

/** A server that starts at login prints no link, so the token can be pasted too. */
function advice() {
  // Some browsers send spell-checked text to their makers.
  const token = Object.assign(element("input", ""), { spellcheck: false, autocomplete: "off", required: true });
  const label = element("label", "controls", "Or paste what “prism-local token” prints:", token);
  const form = element("form", "controls", label, element("button", "", "Sign in"));
  token.pattern = String.raw`\s*[\w\-]+\s*`;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (keepToken(token.value.trim())) location.reload();
  });
  return element("aside", "card notice", Object.assign(element("p", "", NEEDS_LINK), { role: "alert" }), form);
}
