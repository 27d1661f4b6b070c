// Keeps what the reader has pasted while they visit another page.
//
// Browsers write session storage to disk, where nothing that is read may stay. So a draft is encrypted, with a key that
// only the running server's memory holds.

import { draftKey } from "./api.js";

const CIPHER = "AES-GCM";
const IV_BYTES = 12;
const SLOT = `draft:${location.pathname}`;

/**
 * Refills the fields, and stores them at each `input` event from then on.
 * @param {(HTMLInputElement | HTMLTextAreaElement)[]} fields
 */
export async function keepDrafts(fields) {
  let key = await fetchKey();
  const earlier = await load(key).catch(() => []);
  fields.forEach((field, at) => (field.value ||= earlier[at] ?? ""));
  let saving = Promise.resolve();
  const save = () => {
    const values = fields.map((field) => field.value);
    saving = saving.then(() => store(key, values)).catch(() => sessionStorage.removeItem(SLOT));
  };
  // The server may have restarted, with a new key, while the reader was away.
  const rekey = async () => {
    key = await fetchKey().catch(() => key);
    save();
  };
  for (const field of fields) {
    field.addEventListener("input", save);
    field.addEventListener("focus", rekey);
  }
  save();
}

/**
 * Fills a field as typing does.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} value
 */
export function fill(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input"));
}

async function fetchKey() {
  return crypto.subtle.importKey("raw", new Uint8Array(await draftKey()), CIPHER, false, ["encrypt", "decrypt"]);
}

/**
 * @param {CryptoKey} key
 * @param {string[]} values
 */
async function store(key, values) {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const sealed = await crypto.subtle.encrypt({ name: CIPHER, iv }, key, new TextEncoder().encode(JSON.stringify(values)));
  sessionStorage.setItem(SLOT, [...iv, ...new Uint8Array(sealed)].map((byte) => String.fromCharCode(byte)).join(""));
}

/**
 * Rejects if there is no draft, or if it was sealed with another key.
 * @param {CryptoKey} key
 * @returns {Promise<string[]>}
 */
async function load(key) {
  const bytes = Uint8Array.from(sessionStorage.getItem(SLOT) ?? "", (character) => character.charCodeAt(0));
  const opened = await crypto.subtle.decrypt({ name: CIPHER, iv: bytes.slice(0, IV_BYTES) }, key, bytes.slice(IV_BYTES));
  return JSON.parse(new TextDecoder().decode(opened));
}
