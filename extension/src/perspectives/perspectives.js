// Shows what the panel sends it. It asks the server for nothing, and holds no token, so a page that frames
// it gains nothing.

/** @import {Note, Perspective, PerspectivesMessage} from "../protocol.js" */

const { make } = Elements;

addEventListener("message", (/** @type {MessageEvent<PerspectivesMessage>} */ { data }) => show(data), { once: true });

/** @param {PerspectivesMessage} message */
function show({ perspectives, library_size, report, dark }) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  const nothing = library_size
    ? "Your library has nothing else on this story."
    : "Your library is empty. Save articles from other outlets, or add their feeds with “prism-local library add”.";
  const content = perspectives.length ? make("ul", {}, ...perspectives.map(row)) : make("p", { class: "muted" }, nothing);
  document.querySelector("main")?.replaceChildren(...(report ? [reportButton(report)] : []), content);
}

/** @param {string} path */
function reportButton(path) {
  const status = make("span", { class: "muted", role: "status" });
  async function open() {
    const opened = await chrome.runtime.sendMessage(/** @satisfies {Note} */ ({ kind: "report", path }));
    status.textContent = opened ? "" : " The server did not answer.";
  }
  return make("p", {}, Elements.button({}, open, "Open the story report"), status);
}

/** @param {Perspective} perspective */
function row({ title, url, date, outlet_name, rating, side, excerpt, topics }) {
  const parsed = URL.parse(url ?? "");
  const address = parsed && /^https?:$/.test(parsed.protocol) ? parsed : null;
  const name = title || "Untitled article";
  const heading = address ? make("a", { href: address.href, target: "_blank", rel: "noreferrer" }, name) : name;
  const outlet = outlet_name ? `${outlet_name}: ${rating?.label ?? "unrated"}` : rating?.label;
  const sided = topics.filter((topic) => topic.stance !== "none").map((topic) => topic.name);
  return make(
    "li",
    {},
    make("h2", {}, heading),
    make("p", { class: "muted" }, [outlet, date].filter(Boolean).join(" · ")),
    make("p", {}, `This article: ${Wording.STANCES[side].toLowerCase()}${sided.length ? ` (${sided.join(", ")})` : ""}`),
    make("p", { class: "muted excerpt" }, excerpt),
  );
}

export {};
