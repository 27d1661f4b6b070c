// Signs a tab in, from a link, a pasted token or another tab, and notices when its token has been replaced.

import { dropToken, health, keepToken, storedToken } from "./api.js";

/** Carries a token, or null to ask for one. */
const tabs = new BroadcastChannel("token");
let reviewing = false;

/** From now on, `signedin` is sent each time that the token is found good, and `signedout` when there is none. */
export function startSession() {
  tabs.addEventListener("message", ({ data }) => answerTab(data).catch(() => {}));
  addEventListener("signedout", () => tabs.postMessage(null));
  // Pasting the link over this page's address changes only the fragment.
  addEventListener("hashchange", review);
  addEventListener("focus", review);
  addEventListener("visibilitychange", () => document.hidden || review());
  review();
}

/**
 * @param {string} pasted A token, or the link that holds it.
 * @returns {Promise<boolean>} Whether it is the server's. If not, nothing changes.
 */
export async function signIn(pasted) {
  const joined = pasted.replace(/\s/g, ""); // A terminal wraps the link.
  const token = joined.match(/#token=([\w-]+)/)?.[1] ?? joined;
  if (!(await adopt(token))) return false;
  tabs.postMessage(token);
  return true;
}

async function review() {
  const linked = takeFromAddress();
  if (reviewing && !linked) return; // Coming back to a tab sends two events.
  reviewing = true;
  if (linked && !storedToken()) keepToken(linked); // At once, so that a reload cannot lose it.
  const token = storedToken();
  try {
    if (!(await signIn(linked)) && !(await adopt(token))) dropToken(token);
  } catch {
    // The server has stopped, which the next request will say.
  } finally {
    reviewing = false;
  }
}

/** @param {string | null} offered */
async function answerTab(offered) {
  const token = storedToken();
  if (offered === null) {
    if (await isCurrent(token)) tabs.postMessage(token);
  } else if (offered !== token) {
    await adopt(offered);
  }
}

/** @param {string} token */
async function adopt(token) {
  if (!(await isCurrent(token))) return false;
  keepToken(token);
  dispatchEvent(new Event("signedin"));
  return true;
}

/**
 * Has the server prove that it knows the token, which is not sent: another program may hold the port by now.
 * @param {string} token
 */
async function isCurrent(token) {
  if (!token) return false;
  const [nonce, utf8] = [crypto.randomUUID().replaceAll("-", ""), new TextEncoder()];
  const { proof } = await health(nonce);
  const key = await crypto.subtle.importKey("raw", utf8.encode(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signed = await crypto.subtle.sign("HMAC", key, utf8.encode(`prism-local:${location.port || 80}:${nonce}`));
  return proof === Array.from(new Uint8Array(signed), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function takeFromAddress() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const token = fragment.get("token");
  if (token === null) return "";
  fragment.delete("token");
  history.replaceState(null, "", location.pathname + location.search + (fragment.size ? `#${fragment}` : ""));
  return /^[\w-]+$/.test(token) ? token : "";
}
