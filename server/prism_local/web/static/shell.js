// What every page shares: the header, the navigation, signing in, and the line that reports progress.

import { NEEDS_LINK } from "./api.js";
import { byId, element } from "./elements.js";
import { loadingCard, watchLoading } from "./loading.js";
import { signIn, startSession } from "./session.js";

const PAGES = {
  "/": "Analyse",
  "/compare": "Compare",
  "/topics": "Topics",
  "/library": "Library",
  "/feeds": "Feeds",
  "/pair": "Pair",
};
const WRONG_TOKEN = "That token is wrong, or has been replaced. Open a link with the current one.";

/**
 * Draws the header above the page's `main`, with advice while the page has no token.
 * @param {() => Promise<void>} [refresh] Fetches what the page shows. It runs on signing in, and whenever the reader
 * comes back to the tab, as another tab or a command may have changed something.
 */
export function openPage(refresh) {
  const [top, problem] = [header(), Object.assign(element("p", ""), { role: "alert" })];
  const notice = element("aside", "card notice", problem, signInForm(problem));
  document.body.prepend(top, loadingCard);
  addEventListener("signedout", (event) => {
    if (/** @type {CustomEvent} */ (event).detail.hadToken) problem.textContent = WRONG_TOKEN;
    problem.textContent ||= NEEDS_LINK;
    if (!notice.isConnected) top.after(notice);
  });
  addEventListener("signedin", () => {
    if (notice.isConnected) say("");
    notice.remove();
    watchLoading();
    refresh?.().catch(sayFailure);
  });
  startSession();
  watchLoading();
}

/** @param {string} message Shown in the page's `#status`. */
export function say(message) {
  byId("status").textContent = message;
}

/** @param {Error} error One that only ends a request that a newer one replaced is not shown. */
export function sayFailure(error) {
  if (error.name !== "AbortError") say(error.message);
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

/**
 * A server that starts at login prints no link, so the token can be pasted too.
 * @param {HTMLElement} problem
 */
function signInForm(problem) {
  // Some browsers send spell-checked text to their makers.
  const token = Object.assign(element("input", ""), { spellcheck: false, autocomplete: "off", required: true });
  const label = element("label", "controls", "Or paste the link, or what “prism-local token” prints:", token);
  const form = element("form", "controls", label, element("button", "", "Sign in"));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      if (await signIn(token.value)) form.reset();
      else problem.textContent = WRONG_TOKEN;
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
    }
  });
  return form;
}
