// The extension's side of pairing. `prism_local/web/pairing.py` explains the exchange.

import { rememberPairing } from "./credentials.js";
import { exchange, health, hex, randomHex, refusal, sleep, utf8, verifiedState } from "./transport.js";

const CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const POLL_MS = 1000;
/** The approving page changes its address only after the server has heard from it. */
const LOOKS_FOR_APPROVAL = 10;
/** The server's request expires sooner. This bounds our wait on a program that is not the server. */
const PATIENCE_MS = 6 * 60_000;

/**
 * Throws ServerFailure.
 * @param {number} port
 * @param {AbortSignal} cancelled
 * @param {{showCode: (code: string) => void, confirm: (code: string) => Promise<boolean>}} reader
 */
export async function pair(port, cancelled, reader) {
  const signal = AbortSignal.any([cancelled, AbortSignal.timeout(PATIENCE_MS)]);
  /** @type {(path: string, body: object) => Promise<any>} */
  const post = async (path, body) => {
    const { response, answer } = await exchange(port, "POST", path, { body, signal });
    if (!response.ok || !answer) throw refusal(response.status, answer, { port });
    return answer;
  };

  await health(port, signal);
  const seed = randomHex();
  const { ticket } = await post("/v1/pairing", { commitment: hex(await sha256(seed)) });
  if (signal.aborted) withdraw(port, ticket);
  signal.addEventListener("abort", () => withdraw(port, ticket));
  const digest = await sha256(`prism-local-pairing:${port}:${seed}:${ticket}`);
  const letters = Array.from(digest.slice(0, 6), (byte) => CODE_LETTERS[byte % CODE_LETTERS.length]).join("");
  const code = `${letters.slice(0, 3)}-${letters.slice(3)}`;
  reader.showCode(code);

  let token;
  while (!({ token } = await post("/v1/pairing/claim", { ticket, seed })).token) await sleep(POLL_MS);
  const credentials = { port, token: String(token) };
  await verifiedState(credentials, signal);
  // Another program on the port can approve itself, but it cannot open a tab, and we never open one for it.
  if ((await wasApprovedHere(port, code)) || (await reader.confirm(code))) await rememberPairing(credentials);
}

/**
 * Ends the request on the server, even while this page closes. If that fails, the request expires.
 * @param {number} port
 * @param {string} ticket
 */
function withdraw(port, ticket) {
  fetch(`http://127.0.0.1:${port}/v1/pairing/cancel`, {
    method: "POST",
    body: JSON.stringify({ ticket }),
    keepalive: true,
    credentials: "omit",
    redirect: "manual",
  }).catch(() => {});
}

/**
 * @param {number} port
 * @param {string} code
 */
async function wasApprovedHere(port, code) {
  for (let look = 0; look < LOOKS_FOR_APPROVAL; look++) {
    await sleep(POLL_MS / 4);
    const tabs = await chrome.tabs.query({});
    if (tabs.some(({ url }) => url === `http://127.0.0.1:${port}/pair#approved=${code}`)) return true;
  }
  return false;
}

/** @param {string} text */
async function sha256(text) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", utf8.encode(text)));
}
