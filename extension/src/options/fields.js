// The settings page's elements.

import { failureOf } from "../server/transport.js";

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * @param {"checkbox" | "radio"} type
 * @param {Notice} notice
 * @param {boolean} checked
 * @param {(input: HTMLInputElement) => void} onChange
 */
export function choice(type, { title, body }, checked, onChange) {
  const { make } = Elements;
  const input = Object.assign(make("input", { type, name: type }), { checked });
  input.addEventListener("change", () => onChange(input));
  return make("label", {}, input, " ", make("span", { class: "name" }, title), make("span", { class: "muted" }, " ", body));
}

/** @param {unknown} error */
export function explain(error) {
  return Wording.line(Wording.failure(failureOf(error)));
}
