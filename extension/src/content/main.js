// Decides what a click, a shortcut, the menu or a new page does, given what is on the page already.

/** Reloading the extension can inject these scripts twice, which is also why they declare their names with `var`. */
var listening;

if (!listening) {
  listening = true;
  /** @type {InstanceType<typeof Analysis> | undefined} */
  let analysis;
  /** Where the reader closed the panel. It does not come back by itself there. */
  let dismissedAt = "";
  let secondLook = 0;
  /** An app may write an article's tags a moment after its address and title. */
  const SECOND_LOOK_MS = 1500;

  /** @param {import("../protocol.js").Command} command */
  const start = (command) => {
    analysis?.close();
    // A panel left behind by the extension before it was reloaded.
    document.getElementById(Reading.OUR_HOST_ID)?.remove();
    analysis = new Analysis(command, (cause) => {
      if (cause === "dismissed") dismissedAt = Watch.currentAddress();
      else Link.tell({ kind: "replaced" });
    });
  };

  /** @param {import("../protocol.js").Command} command */
  const startIfPublished = (command) => {
    if (!analysis?.isLive && dismissedAt !== Watch.currentAddress() && Published.isHere()) start(command);
  };

  /** @param {import("../protocol.js").Command} command */
  const obey = (command) => {
    const { trigger } = command;
    if (trigger === "automatic") {
      startIfPublished(command);
      clearTimeout(secondLook);
      secondLook = setTimeout(startIfPublished, SECOND_LOOK_MS, command);
    } else if (trigger === "icon" && analysis?.isLive && analysis.state === "declined" && analysis.view.isOpen) {
      analysis.dismiss();
    } else if (trigger === "selection" || !analysis?.isLive || analysis.hasNothing) {
      start(command);
    } else if (trigger === "shortcut") {
      if (analysis.state === "shown") analysis.view.toggleMarks();
    } else if (!analysis.view.isOpen) {
      analysis.view.open();
    } else if (analysis.state === "shown") {
      // Only when shown: an impatient second click must not cancel the first.
      analysis.dismiss();
    }
  };

  chrome.runtime.onMessage.addListener((/** @type {import("../protocol.js").Command} */ command, _, respond) => {
    const readable = /^text\/(html|plain)$|xhtml/.test(document.contentType);
    respond(readable);
    if (readable) obey(command);
  });
}
