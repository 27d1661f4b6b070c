// The settings that involve the server: pairing, and the library's.

import { request, signedInAddress } from "../server/client.js";
import { forgetPairing, readCredentials } from "../server/credentials.js";
import { pair } from "../server/pairing.js";
import { failureOf, verifiedState } from "../server/transport.js";
import { byId, explain } from "./fields.js";

let pairing = new AbortController();

export function setUpConnection() {
  byId("pairing").addEventListener("submit", (event) => {
    event.preventDefault();
    runPairing();
  });
  byId("cancel").addEventListener("click", () => pairing.abort());
  addEventListener("pagehide", () => pairing.abort());
  byId("check").addEventListener("click", showConnection);
  byId("unpair").addEventListener("click", () => forgetPairing().then(showConnection));
  byId("history").addEventListener("change", () => syncHistory("PUT", { history: byId("history").checked }));
  byId("library").addEventListener("click", (event) => {
    event.preventDefault();
    signedInAddress("/library").then(
      (url) => chrome.tabs.create({ url }),
      (error) => (byId("library-status").textContent = explain(error)),
    );
  });
  return showConnection();
}

async function showConnection() {
  const credentials = await readCredentials();
  byId("pairing").hidden = Boolean(credentials);
  byId("unpair").hidden = !credentials?.paired;
  byId("check").hidden = byId("history").disabled = true;
  if (!credentials) return say("Not paired yet. Start the server with “prism-local serve”, then choose Pair.");
  byId("port").valueAsNumber = credentials.port;
  try {
    await verifiedState(credentials, new AbortController().signal);
  } catch (error) {
    byId("pairing").hidden = !credentials.paired;
    byId("check").hidden = false;
    return say(explain(error));
  }
  say(`${credentials.paired ? "Paired with" : "Connected to"} the server on port ${credentials.port}.`);
  await syncHistory("GET");
}

async function runPairing() {
  const { signal } = (pairing = new AbortController());
  byId("pairing").hidden = byId("question").hidden = byId("check").hidden = byId("unpair").hidden = true;
  let problem = "";
  try {
    await pair(byId("port").valueAsNumber, signal, { showCode, confirm: () => askWhetherApproved(signal) });
  } catch (error) {
    const { code, detail } = failureOf(error);
    if (!signal.aborted) problem = code === "server_error" && detail ? detail : explain(error);
  }
  [byId("approval").hidden, byId("code").textContent] = [true, ""];
  await showConnection();
  if (problem) say(problem);
}

/** @param {string} code */
function showCode(code) {
  say("Waiting for your approval.");
  byId("approval").hidden = byId("how").hidden = false;
  byId("code").textContent = code;
}

/**
 * @param {AbortSignal} cancelled
 * @returns {Promise<boolean>}
 */
function askWhetherApproved(cancelled) {
  [byId("how").hidden, byId("question").hidden] = [true, false];
  return new Promise((resolve) => {
    byId("yes").onclick = () => resolve(true);
    cancelled.addEventListener("abort", () => resolve(false));
    if (cancelled.aborted) resolve(false);
  });
}

/**
 * The switch shows what the server holds, so a change that failed is taken back.
 * @param {"GET" | "PUT"} method
 * @param {{history: boolean}} [body]
 */
async function syncHistory(method, body) {
  const history = byId("history");
  try {
    history.checked = (await request(method, "/v1/library/settings", { body })).history;
    [history.disabled, byId("library-status").textContent] = [false, ""];
  } catch (error) {
    if (body) history.checked = !body.history;
    byId("library-status").textContent = explain(error);
  }
}

/** @param {string} message */
function say(message) {
  byId("connection").textContent = message;
}
