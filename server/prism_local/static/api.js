// Talks to the server, and keeps the token that its link carried.

/**
 * @typedef {{start: number, end: number}} Span Offsets in code points of the report's text.
 * @typedef {"loaded_language" | "framing" | "informational" | "source_restriction"} BiasType
 * @typedef {Span & {text: string, bias: number, flagged: boolean, type: BiasType | null, words: Span[], quoted: boolean}} Sentence
 * @typedef {"left" | "right" | "mixed" | "none"} Stance
 * @typedef {{name: string, left: string, right: string, score: number, stance: Stance, evidence: number[]}} Topic
 * @typedef {{status: "ok" | "unsupported_language", text: string, sentences: Sentence[], topics: Topic[]}} Report
 */

const TOKEN_KEY = "token";
const DEFAULT_RETRY_S = 2;

export const NEEDS_LINK = "This page needs the server’s token. Open the link that “prism-local serve” printed.";

/**
 * Moves a token from the address to this tab's storage. It is not kept for longer, because another program may serve
 * this origin tomorrow.
 * @returns {boolean} Whether we have a token.
 */
export function adoptToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get(TOKEN_KEY);
  if (token && /^[\w-]+$/.test(token)) {
    sessionStorage.setItem(TOKEN_KEY, token);
    history.replaceState(null, "", location.pathname);
  }
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

/**
 * Waits while the server is loading or busy. Any other failure throws an error worded for the reader.
 * @param {{text: string, sensitivity: string}} request
 * @param {AbortSignal} signal
 * @param {(message: string) => void} onWait
 * @returns {Promise<Report>}
 */
export async function analyze(request, signal, onWait) {
  for (;;) {
    const response = await call("/v1/analyze", {
      method: "POST",
      headers: { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`, "Content-Type": "application/json" },
      body: JSON.stringify(request),
      signal,
    });
    const body = await response.json();
    if (response.ok) return body;
    if (response.status !== 503) throw new Error(response.status === 401 ? NEEDS_LINK : body.error.message);
    onWait(body.error.code === "loading" ? "Waiting for the models to load…" : "Waiting for a busy server…");
    const seconds = Number(response.headers.get("Retry-After")) || DEFAULT_RETRY_S;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}

export async function sampleArticle() {
  return (await call("/static/sample.txt")).text();
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
function call(path, options) {
  return fetch(path, options).catch(() => {
    throw new Error("The server is not running. Start it with “prism-local serve” and try again.");
  });
}
