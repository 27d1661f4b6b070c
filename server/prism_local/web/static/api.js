// Talks to the server, and keeps this tab's token.

/**
 * @typedef {{start: number, end: number}} Span Offsets in code points of the report's text.
 * @typedef {"loaded_language" | "framing" | "informational" | "source_restriction"} BiasType
 * @typedef {{voice: "writer" | "quoted" | "reported", speaker: string | null, in_article: boolean}} Voice
 * @typedef {Span & Voice & {text: string, bias: number, flagged: boolean, type: BiasType | null, words: Span[], quoted: boolean}} Sentence
 * @typedef {{name: string, named: boolean, sentences: number[]}} Source
 * @typedef {"left" | "right" | "mixed" | "none"} Stance
 * @typedef {{id: string, name: string, left: string, right: string, score: number, stance: Stance, evidence: number[], strongest: number | null}} Topic
 * @typedef {{status: "ok" | "unsupported_language", text: string, headline: Sentence | null, sentences: Sentence[], sources: Source[], topics: Topic[]}} Report
 * @typedef {{step: string, done: number | null, total: number | null}} Progress In bytes.
 */

const TOKEN_KEY = "token";
const DEFAULT_RETRY_S = 2;

export const NEEDS_LINK = "This page needs the server’s token. Open the link that “prism-local serve” printed.";

/** Empty if the tab has none. */
export function storedToken() {
  return sessionStorage.getItem(TOKEN_KEY) ?? "";
}

/** @param {string} token Kept no longer than the tab, because another program may serve this origin tomorrow. */
export function keepToken(token) {
  sessionStorage.setItem(TOKEN_KEY, token);
}

/** @param {string} refused Forgotten, unless a newer token has taken its place. The shell then asks for one. */
export function dropToken(refused) {
  if (refused !== storedToken()) return;
  sessionStorage.removeItem(TOKEN_KEY);
  dispatchEvent(new CustomEvent("signedout", { detail: { hadToken: refused !== "" } }));
}

/**
 * Sends no token.
 * @param {string} [nonce]
 * @returns {Promise<{proof?: string, progress?: Progress}>}
 */
export async function health(nonce = "") {
  return (await call(`/v1/health?nonce=${nonce}`)).json();
}

/** @returns {Promise<number[]>} The bytes of the key that drafts are encrypted with. It needs no token. */
export async function draftKey() {
  return (await call("/drafts/key")).json();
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
    const token = storedToken();
    const response = await call(path, {
      method,
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: JSON.stringify(body ?? undefined),
      signal,
    });
    if (response.status === 204) return null;
    const reply = await response.json();
    if (response.ok) return reply;
    if (response.status === 401) dropToken(token);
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
