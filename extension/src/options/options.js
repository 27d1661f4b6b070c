// The settings page: marks here, sites in sites.js, the server in connection.js.

import { setUpConnection } from "./connection.js";
import { byId, choice } from "./fields.js";
import { setUpSites } from "./sites.js";

async function showMarks() {
  const { sensitivity, hiddenTypes, marksQuoted } = await Settings.read();
  for (const [value, notice] of Object.entries(Wording.SENSITIVITIES)) {
    const choose = () => Settings.write({ sensitivity: /** @type {typeof sensitivity} */ (value) });
    const label = choice("radio", notice, value === sensitivity, choose);
    byId("sensitivity").append(label);
    // The panel has the same choice.
    chrome.storage.onChanged.addListener((changes) => {
      if (changes.sensitivity?.newValue === value) /** @type {HTMLInputElement} */ (label.control).checked = true;
    });
  }
  const hidden = new Set(hiddenTypes);
  for (const [type, notice] of Object.entries(Wording.TYPES)) {
    const label = choice("checkbox", notice, !hidden.has(type), ({ checked }) => {
      hidden[checked ? "delete" : "add"](type);
      Settings.write({ hiddenTypes: [...hidden] });
    });
    byId("types").append(label);
  }
  const quoted = choice("checkbox", Wording.QUOTED, marksQuoted, ({ checked }) => Settings.write({ marksQuoted: checked }));
  byId("voices").append(quoted);
  chrome.storage.onChanged.addListener(({ marksQuoted }) => {
    if (marksQuoted) /** @type {HTMLInputElement} */ (quoted.control).checked = marksQuoted.newValue === true;
  });
  const keys = Object.fromEntries((await chrome.commands.getAll()).map(({ name, shortcut }) => [name, shortcut]));
  byId("shortcuts").textContent =
    `Shortcut to analyse: ${keys._execute_action || "none"}. To hide or show the marks: ` +
    `${keys["toggle-marks"] || "none"}. Change them on the browser’s extensions page.`;
}

setUpConnection();
await showMarks();
await setUpSites();
