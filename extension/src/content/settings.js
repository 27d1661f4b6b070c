// The reader's settings, shared by the panel and the settings page.

/**
 * @typedef {object} SettingValues
 * @property {import("../protocol.js").Sensitivity} sensitivity
 * @property {string[]} hiddenTypes
 */

/* exported Settings */
var Settings = (() => {
  const VERSION = 1;

  /** @returns {Promise<SettingValues>} */
  async function read() {
    /** @type {Partial<SettingValues>} */
    const { sensitivity = "balanced", hiddenTypes = [] } = await chrome.storage.local.get(null);
    return { sensitivity, hiddenTypes };
  }

  /** @param {Partial<SettingValues>} changes */
  function write(changes) {
    return chrome.storage.local.set({ ...changes, version: VERSION });
  }

  return { read, write };
})();
