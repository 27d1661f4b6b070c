// Lays out a report for the panel: the topics, then the marked sentences.

/**
 * @typedef {object} ResultActions Sentences are named by their index in the report.
 * @property {(sentence: number) => boolean} isOnPage
 * @property {(sentence: number) => void} reveal
 * @property {() => void} conceal
 * @property {(sensitivity: import("../protocol.js").Sensitivity) => void} setSensitivity
 */

/* exported Results */
var Results = (() => {
  /** @typedef {import("../protocol.js").Report} Report */
  const { make, button, typeLabel } = Elements;

  /**
   * @param {Report} report
   * @param {ResultActions} actions
   */
  function render(report, actions) {
    const flagged = [...report.sentences.keys()].filter((i) => report.sentences[i].flagged);
    return [
      make(
        "section",
        { class: "topics" },
        make("h2", {}, "Where it stands"),
        ...report.topics.map((each) => topic(each, actions)),
        !report.topics.length && make("p", { class: "muted" }, Wording.NO_TOPIC),
      ),
      make(
        "section",
        { class: "sentences" },
        make("h2", {}, Wording.count(flagged.length, report.sentences.length)),
        sensitivityChoice(report.sensitivity, actions),
        flagged.length ? sentenceList(report, flagged, actions) : make("p", { class: "muted" }, Wording.NO_MARKS),
      ),
    ];
  }

  /**
   * @param {import("../protocol.js").Topic} topic
   * @param {ResultActions} actions
   */
  function topic({ name, left, right, score, stance, evidence }, actions) {
    const dot = make("span", { class: "dot" });
    // A score is given even when no side is named, and a dot off the centre would name one.
    dot.style.left = `${50 + 50 * (stance === "left" || stance === "right" ? score : 0)}%`;
    /** @type {(side: string, label: string, position: string) => HTMLElement} */
    const pole = (side, label, position) =>
      make("p", { class: stance === side ? "taken" : "" }, make("b", {}, label), " ", position);
    const passages = evidence.filter(actions.isOnPage);
    return make(
      "div",
      { class: `topic ${stance}` },
      make("div", { class: "row" }, make("h3", {}, name), make("span", { class: "stance" }, Wording.STANCES[stance])),
      make("div", { class: "scale", "aria-hidden": "true" }, dot),
      make("div", { class: "poles" }, pole("left", "Left", left), pole("right", "Right", right)),
      passages.length > 0 && evidenceButton(name, passages, actions),
    );
  }

  /**
   * Each click goes on to the next sentence. The style sheet stretches the button over its whole topic.
   * @param {string} name
   * @param {number[]} passages
   * @param {ResultActions} actions
   */
  function evidenceButton(name, passages, actions) {
    const label = make("span", {}, "Show the evidence");
    let clicks = 0;
    const next = () => {
      const n = clicks++ % passages.length;
      if (passages.length > 1) label.textContent = `Evidence ${n + 1} of ${passages.length} · next`;
      actions.reveal(passages[n]);
    };
    const element = button({ class: "evidence", "aria-description": name }, next, label);
    element.addEventListener("blur", actions.conceal);
    return element;
  }

  /**
   * @param {import("../protocol.js").Sensitivity} chosen
   * @param {ResultActions} actions
   */
  function sensitivityChoice(chosen, actions) {
    const choices = Object.entries(Wording.SENSITIVITIES).map(([value, { title, body }]) =>
      button(
        { id: value, title: body, "aria-pressed": String(value === chosen) },
        () => actions.setSensitivity(/** @type {typeof chosen} */ (value)),
        title,
      ),
    );
    return make("div", { class: "choice", role: "group", "aria-label": "Sensitivity" }, ...choices);
  }

  /**
   * @param {Report} report
   * @param {number[]} flagged
   * @param {ResultActions} actions
   */
  function sentenceList(report, flagged, actions) {
    const buttons = flagged.map((i) => {
      const sentence = report.sentences[i];
      const notes = [sentence.quoted && "quoted", !actions.isOnPage(i) && "not found on the page"].filter(Boolean);
      const description = `${Wording.type(sentence).body} ${Wording.certainty(sentence.bias)}`;
      const element = button(
        { id: `sentence-${i}`, "aria-description": description },
        () => actions.reveal(i),
        make("span", { class: "row" }, typeLabel(sentence), make("span", { class: "muted" }, notes.join(", "))),
        make("span", { class: "text" }, sentence.text),
      );
      element.addEventListener("focus", () => element.matches(":focus-visible") && actions.reveal(i));
      element.addEventListener("blur", actions.conceal);
      return element;
    });
    const list = make("ol", {}, ...buttons.map((element) => make("li", {}, element)));
    list.addEventListener("keydown", (event) => {
      const at = buttons.findIndex((element) => element === event.target);
      const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: buttons.length - 1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      buttons[to]?.focus();
    });
    return list;
  }

  return { render };
})();
