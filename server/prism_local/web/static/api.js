// Talks to the server, and keeps the token that its link carried.

/**
 * @typedef {{start: number, end: number}} Span Offsets in code points of the report's text.
 * @typedef {"loaded_language" | "framing" | "informational" | "source_restriction"} BiasType
 * @typedef {Span & {text: string, bias: number, flagged: boolean, type: BiasType | null, words: Span[], quoted: boolean}} Sentence
 * @typedef {"left" | "right" | "mixed" | "none"} Stance
 * @typedef {{id: string, name: string, left: string, right: string, score: number, stance: Stance, evidence: number[]}} Topic
 * @typedef {{status: "ok" | "unsupported_language", text: string, sentences: Sentence[], topics: Topic[]}} Report
 */

const TOKEN_KEY = "token";
const DEFAULT_RETRY_S = 2;

export const NEEDS_LINK = "This page needs the server’s token. Open the link that “prism-local serve” printed.";

/**
 * Moves a token from the address to this tab's storage. It is not kept for longer, because another program may serve
 * this origin tomorrow.
 * @returns {boolean} Whether the address held one.
 */
export function adoptToken() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  if (!keepToken(fragment.get(TOKEN_KEY) ?? "")) return false;
  fragment.delete(TOKEN_KEY);
  history.replaceState(null, "", location.pathname + location.search + (fragment.size ? `#${fragment}` : ""));
  return true;
}

/**
 * @param {string} token
 * @returns {boolean} Whether it looks like one.
 */
export function keepToken(token) {
  if (!/^[\w-]+$/.test(token)) return false;
  sessionStorage.setItem(TOKEN_KEY, token);
  return true;
}

export function hasToken() {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

/**
 * Sends JSON and returns JSON, or null for a 204. Waits while the server is loading or busy. Any other failure throws
 * an error worded for the reader.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @param {{signal?: AbortSignal, onWait?: (message: string) => void}} [options]
 * @returns {Promise<any>}
 */
export async function request(method, path, body, { signal, onWait } = {}) {
  for (;;) {
    const response = await call(path, {
      method,
      headers: { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`, "Content-Type": "application/json" },
      body: JSON.stringify(body ?? undefined),
      signal,
    });
    if (response.status === 204) return null;
    const reply = await response.json();
    if (response.ok) return reply;
    // A refused token is forgotten, and the shell asks for the new one.
    if (response.status === 401) {
      sessionStorage.removeItem(TOKEN_KEY);
      dispatchEvent(new Event("signedout"));
    }
    if (response.status !== 503) throw new Error(response.status === 401 ? NEEDS_LINK : reply.error.message);
    onWait?.(reply.error.code === "loading" ? "Waiting for the models to load…" : "Waiting for a busy server…");
    const seconds = Number(response.headers.get("Retry-After")) || DEFAULT_RETRY_S;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}

/** @param {string} name A file in the static folder. */
export async function sampleArticle(name) {
  return (await call(`/static/${name}`)).text();
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
function call(path, options) {
  return fetch(path, options).catch((error) => {
    if (options?.signal?.aborted) throw error;
    throw new Error("The server is not running. Start it with “prism-local serve” and try again.");
  });
}
