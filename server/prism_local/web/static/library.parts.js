// What the lists of stories and of articles both show.

import { element } from "./elements.js";
import { say, sayFailure } from "./shell.js";

/**
 * @typedef {object} Account An article, as a story or a search for perspectives lists it.
 * @property {number} id
 * @property {string | null} title
 * @property {string | null} url
 * @property {string | null} date
 * @property {string | null} outlet_name
 * @property {{side: "left" | "center" | "right", label: string} | null} rating
 */

/** @param {() => Promise<void>} action */
export function attempt(action) {
  say("");
  action().catch(sayFailure);
}

/** @param {Account} account */
export function headline({ title, url }) {
  // Only a web address becomes a link: an imported one may be `javascript:`.
  const href = /^https?:\/\//i.test(url ?? "") && URL.parse(url ?? "")?.href;
  const name = title ?? "Untitled";
  return href ? Object.assign(element("a", "", name), { href, target: "_blank", rel: "noreferrer" }) : name;
}

/**
 * The outlet, its lean with whose rating that is, and the date.
 * @param {Account} account
 * @param {...string} more
 */
export function facts({ outlet_name, rating, date }, ...more) {
  const outlet = outlet_name ? `${outlet_name}: ${rating?.label ?? "unrated"}` : rating?.label;
  return element("p", "muted facts", [outlet, date, ...more].filter(Boolean).join(" · "));
}

/**
 * @param {Account} account
 * @param {...Node} more
 */
export function accountItem(account, ...more) {
  return element("li", "", headline(account), facts(account), ...more);
}

/** @param {string | null} path */
export function reportLinks(path) {
  return path ? [Object.assign(element("a", "report", "Story report"), { href: path })] : [];
}
