// The style sheets that go into a page.

/** For the panel's shadow root. */
export async function panelSheet() {
  return (await read("palette")) + (await read("content/panel"));
}

/**
 * Inserts the marks' styles for some elements.
 * @param {number} tabId
 * @param {string} selector
 */
export async function styleMarks(tabId, selector) {
  // A highlight would read custom properties from the page's element, so their values are written in.
  const colors = new Map(Array.from((await read("palette")).matchAll(/(--\w+): (.*);/g), ([, name, value]) => [name, value]));
  const css = (await read("content/marks"))
    .replace(/var\((--\w+)\)/g, (_, name) => colors.get(name) ?? "")
    .replaceAll("::highlight", () => `${selector}::highlight`);
  // Firefox asks for every element, and there only a user's sheet reaches into shadow roots.
  await chrome.scripting.insertCSS({ target: { tabId }, css, origin: selector === "*" ? "USER" : "AUTHOR" });
  return true;
}

/** @param {number} tabId */
export async function styleRoom(tabId) {
  await chrome.scripting.insertCSS({ target: { tabId }, css: await read("content/room") });
}

/** @param {string} name */
async function read(name) {
  return (await fetch(chrome.runtime.getURL(`src/${name}.css`))).text();
}
