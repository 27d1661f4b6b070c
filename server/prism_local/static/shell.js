// What every page shares: the header, the navigation, signing in, and the line that reports progress.

import { NEEDS_LINK, adoptToken, hasToken } from "./api.js";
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
  document.body.prepend(header(), ...(hasToken() ? [] : [advice()]));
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

function advice() {
  return Object.assign(element("p", "card notice", NEEDS_LINK), { role: "alert" });
}
