// The list of stories, with the sides of the outlets that covered each.

import { request } from "./api.js";
import { byId, counted, element } from "./elements.js";
import { accountItem, attempt, reportLinks } from "./library.parts.js";

/**
 * @typedef {object} Story
 * @property {string} title
 * @property {string | null} first_date
 * @property {string | null} last_date
 * @property {Record<(typeof SIDES)[number], number>} outlets
 * @property {"left" | "right" | null} one_sided
 * @property {string | null} report
 * @property {import("./library.parts.js").Account[]} articles
 */

const SIDES = /** @type {const} */ (["left", "center", "right", "unrated"]);
const PAGE_STORIES = 5;
const NO_STORY = "No two articles here tell one story yet. Save or follow outlets of every side.";
const NONE_ONE_SIDED = "No story here was covered by one side alone.";

const list = byId("stories");
const filter = /** @type {HTMLSelectElement} */ (byId("which-stories"));
let running = new AbortController();
let shown = "";

filter.addEventListener("change", () => attempt(showStories));
byId("more-stories").addEventListener("click", () => attempt(() => showStories(list.children.length)));

/**
 * Asks again while the server has articles to place. An unchanged list stays, with what the reader has opened.
 * @param {number} offset How many of the listed stories stay.
 */
export async function showStories(offset = 0) {
  running.abort();
  const { signal } = (running = new AbortController());
  const limit = offset ? 4 * PAGE_STORIES : PAGE_STORIES;
  const path = `/v1/library/stories?at_least=2&one_sided=${filter.value}&offset=${offset}&limit=${limit}`;
  /** @type {{stories: Story[], more: boolean, pending: number}} */
  let reply;
  while ((reply = await request("GET", path, undefined, { signal })).pending) {
    byId("stories-note").textContent = `Finding the stories of ${counted(reply.pending)}…`;
  }
  const nothing = filter.value === "1" ? NONE_ONE_SIDED : NO_STORY;
  byId("stories-note").textContent = offset || reply.stories.length ? "" : nothing;
  if (!offset && shown === JSON.stringify(reply)) return;
  const items = reply.stories.map(item);
  if (offset) {
    list.append(...items);
    items[0]?.querySelector("summary")?.focus({ preventScroll: true });
  } else {
    shown = JSON.stringify(reply);
    list.replaceChildren(...items);
  }
  byId("more-stories").hidden = !reply.more;
  byId("stories-caveat").hidden = !list.children.length;
}

/** For when an article has gone, which may be in a story below the first few. */
export function showStoriesAfresh() {
  shown = "";
  return showStories();
}

/** @param {Story} story */
export function coverage({ outlets, one_sided }) {
  const parts = SIDES.map((side) => {
    const part = element("span", side);
    part.style.flexGrow = String(outlets[side]);
    return Object.assign(part, { hidden: !outlets[side] });
  });
  const counts = SIDES.filter((side) => side !== "unrated" || outlets[side]).map((side) =>
    element("span", "count", element("span", `swatch ${side}`), `${outlets[side]} ${side}`),
  );
  const alone = one_sided ? [element("b", "alone", `Only the ${one_sided} covered this`)] : [];
  return element("div", "coverage", element("span", "bar", ...parts), ...counts, ...alone);
}

/** @param {Story} story From left to right. */
export function accounts({ articles }) {
  const ordered = SIDES.flatMap((side) => articles.filter(({ rating }) => (rating?.side ?? "unrated") === side));
  return element("ul", "accounts", ...ordered.map((account) => accountItem(account)));
}

/** @param {Story} story */
function item(story) {
  const dates = [...new Set([story.first_date, story.last_date])].join(" to ");
  const summary = element("summary", "", [counted(story.articles.length), dates].filter(Boolean).join(" · "));
  return element(
    "li",
    "",
    element("div", "heading", element("h3", "", story.title), ...reportLinks(story.report)),
    coverage(story),
    element("details", "", summary, accounts(story)),
  );
}
