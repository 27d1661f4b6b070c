// Where the port and the token come from: the folder's config.json, or else a pairing.

/** @typedef {{port: number, token: string, paired?: boolean}} Credentials */

const STORE = "pairing";
const STORE_VERSION = 1;
const KEY = "server";

/**
 * Read afresh each time, so that `prism-local extension` takes effect without reloading the extension.
 * @returns {Promise<Credentials | undefined>}
 */
export async function readCredentials() {
  const config = await fetch(chrome.runtime.getURL("config.json"), { cache: "no-store" })
    .then((response) => response.json())
    .catch(() => null);
  if (Number.isInteger(config?.port) && typeof config.token === "string" && config.token) return config;
  return inStore("readonly", (store) => store.get(KEY));
}

/** @param {Credentials} credentials */
export function rememberPairing(credentials) {
  return inStore("readwrite", (store) => store.put({ ...credentials, paired: true }, KEY));
}

export function forgetPairing() {
  return inStore("readwrite", (store) => store.delete(KEY));
}

/**
 * IndexedDB, because `chrome.storage` is open to content scripts, and so to the processes that run web pages.
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} act
 */
async function inStore(mode, act) {
  const opening = indexedDB.open("prism-local", STORE_VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await resultOf(opening);
  return resultOf(act(database.transaction(STORE, mode).objectStore(STORE))).finally(() => database.close());
}

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
