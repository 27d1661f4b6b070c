// Lists the extensions that ask to pair, for the reader to approve or refuse.

import { request } from "./api.js";
import { byId, element } from "./elements.js";
import { openPage, say, sayFailure } from "./shell.js";

const POLL_MS = 1000;

/**
 * A row stays in its place once its request has ended, so that another cannot slide under the pointer.
 * @type {Map<string, HTMLElement>}
 */
const rows = new Map();
let polling = false;

async function refresh() {
  /** @type {{codes: string[]}} */
  const { codes } = await request("GET", "/v1/pairing/requests");
  for (const code of codes) if (!rows.has(code)) rows.set(code, byId("requests").appendChild(row(code)));
  for (const [code, item] of rows) {
    if (!codes.includes(code)) item.querySelectorAll("button").forEach((button) => (button.disabled = true));
  }
  byId("empty").hidden = rows.size > 0;
}

/** @param {string} code */
function row(code) {
  const [approve, refuse] = [element("button", "primary", "Approve"), element("button", "", "Refuse")];
  approve.ariaLabel = `Approve ${code}`;
  refuse.ariaLabel = `Refuse ${code}`;
  approve.addEventListener("click", () => decide(code, true).catch(sayFailure));
  refuse.addEventListener("click", () => decide(code, false).catch(sayFailure));
  return element("li", "card controls", element("span", "code", code), approve, refuse);
}

/**
 * @param {string} code
 * @param {boolean} approved
 */
async function decide(code, approved) {
  await request(approved ? "PUT" : "DELETE", `/v1/pairing/requests/${code}`);
  // The extension looks for this address: a program that merely holds the port cannot open a tab.
  if (approved) history.replaceState(null, "", `#approved=${code}`);
  say(approved ? `Approved ${code}. Go back to the extension’s settings.` : `Refused ${code}.`);
  await refresh();
}

// It stops at the first failure, as each poll carries the token and another program may take the port.
async function poll() {
  if (polling) return;
  polling = true;
  say("");
  try {
    for (;;) {
      await refresh();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  } finally {
    polling = false;
  }
}

openPage(poll);
