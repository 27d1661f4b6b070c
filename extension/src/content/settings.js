// The reader's settings, shared by the panel and the settings page.

/**
 * @typedef {object} SettingValues
 * @property {import("../protocol.js").Sensitivity} sensitivity
 * @property {string[]} hiddenTypes
 * @property {boolean} marksQuoted Whether quoted and reported bias is marked, beside the writer's.
 */

/* exported Settings */
var Settings = (() => {
  const VERSION = 1;

  /** @returns {Promise<SettingValues>} */
  async function read() {
    /** @type {Partial<SettingValues>} */
    const { sensitivity = "balanced", hiddenTypes = [], marksQuoted = false } = await chrome.storage.local.get(null);
    return { sensitivity, hiddenTypes, marksQuoted };
  }

  /** @param {Partial<SettingValues>} changes */
  function write(changes) {
    return chrome.storage.local.set({ ...changes, version: VERSION });
  }

  return { read, write };
})();
