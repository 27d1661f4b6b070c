// The settings that involve the server: pairing, and the library's.

import { request, signedInAddress } from "../server/client.js";
import { forgetPairing, readCredentials } from "../server/credentials.js";
import { pair } from "../server/pairing.js";
import { failureOf, health, verifiedState } from "../server/transport.js";
import { byId, explain } from "./fields.js";

/** A token is rotated, and a server stopped, in a terminal, which tells this page nothing. */
const CHECK_EVERY_MS = 3000;
const NOT_PAIRED = "Not paired yet. Start the server with “prism-local serve”, then choose Pair.";

/** @type {AbortController | null} */
let pairing = null;
/** What the last check found. The page is redrawn only when that changes, so the reader's typing stays. */
let found = "";
/** Where a pairing found no server. The page says so until there is one. */
let awaitedPort = 0;

export function setUpConnection() {
  byId("pairing").addEventListener("submit", (event) => {
    event.preventDefault();
    runPairing();
  });
  byId("cancel").addEventListener("click", () => pairing?.abort());
  addEventListener("pagehide", () => pairing?.abort());
  byId("port").addEventListener("input", forgetProblem);
  byId("unpair").addEventListener("click", () => forgetPairing().then(showConnection));
  byId("history").addEventListener("change", () => syncHistory("PUT", { history: byId("history").checked }));
  byId("library").addEventListener("click", (event) => {
    event.preventDefault();
    byId("library-status").textContent = "";
    signedInAddress("/library").then(
      (url) => chrome.tabs.create({ url }),
      (error) => (byId("library-status").textContent = explain(error)),
    );
  });
  document.addEventListener("visibilitychange", keepChecking);
  setInterval(keepChecking, CHECK_EVERY_MS);
  return showConnection();
}

function keepChecking() {
  if (document.hidden || pairing) return;
  navigator.locks.request("settings-check", { ifAvailable: true }, (lock) => lock && showConnection());
}

async function showConnection() {
  const credentials = await readCredentials();
  const problem = credentials && (await verifiedState(credentials, new AbortController().signal).then(() => "", explain));
  const message = credentials
    ? problem || `${credentials.paired ? "Paired with" : "Connected to"} the server on port ${credentials.port}.`
    : NOT_PAIRED;
  if (awaitedPort && (await health(awaitedPort, new AbortController().signal).catch(() => null))) forgetProblem();
  if (pairing) return;
  if (message !== found) {
    found = message;
    byId("pairing").hidden = Boolean(credentials && !(credentials.paired && problem));
    byId("unpair").hidden = !credentials?.paired;
    byId("history").disabled = true;
    byId("library-status").textContent = "";
    if (credentials) byId("port").valueAsNumber = credentials.port;
    say(message);
  }
  if (credentials && !problem && byId("history").disabled) await syncHistory("GET");
}

async function runPairing() {
  const { signal } = (pairing = new AbortController());
  byId("pairing").hidden = byId("question").hidden = byId("unpair").hidden = true;
  let problem = "";
  try {
    await pair(byId("port").valueAsNumber, signal, { showCode, confirm: () => askWhetherApproved(signal) });
  } catch (error) {
    const { code, detail } = failureOf(error);
    if (code === "server_stopped") awaitedPort = byId("port").valueAsNumber;
    if (!signal.aborted) problem = code === "server_error" && detail ? detail : explain(error);
  }
  [byId("approval").hidden, byId("code").textContent] = [true, ""];
  [pairing, found] = [null, ""];
  await showConnection();
  if (problem) say(problem);
}

function forgetProblem() {
  awaitedPort = 0;
  if (!pairing) say(found);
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
