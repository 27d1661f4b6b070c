// Turns the report's sentences and words into ranges of the live page.

/**
 * @typedef {object} Located
 * @property {import("../protocol.js").Sentence} sentence
 * @property {Range[]} ranges None if the sentence was not found; several if hidden text or a shadow root divides it.
 * @property {Range[]} words
 * @property {string} written The text of `ranges` when they were made.
 * @property {import("../protocol.js").Report} report
 * @property {number} index Its place among the report's sentences.
 * @property {string} key The same for the same sentence in a later report.
 */

/* exported Locate */
var Locate = (() => {
  /** @typedef {import("../protocol.js").Span} Span */
  /**
   * @typedef {object} Run A text node, or the part of it that is selected.
   * @property {Text} node
   * @property {string} data
   * @property {number} from Where `data` begins in the node.
   * @property {number} start Where it begins in the page's folded text.
   * @property {number} end
   * @property {Element} block
   */

  /** Text for screen readers is usually clipped to a box of one pixel. */
  const CLIPPED_PX = 2;

  /**
   * @param {import("../protocol.js").Report[]} reports
   * @param {Range | null} within Where to look, if not in the whole page.
   * @returns {Steps<Located[]>} One for each sentence of each report.
   */
  function* sentences(reports, within) {
    const { runs, text, breaks } = yield* readPage(within);
    /** @type {Haystack} */
    const page = {
      text,
      breaks,
      look: (offset) => Reading.look(runs[runAt(runs, offset)].block),
      isConcealed: (start, end) => isConcealed(toRanges(runs, { start, end })[0]),
    };
    const keys = keysOf(reports.flatMap((report) => report.sentences));
    /** @type {Located[]} */
    const located = [];
    for (const report of reports) {
      const places = yield* Align.place(yield* quotes(report), page);
      for (const [index, sentence] of report.sentences.entries()) {
        const place = places[index];
        const ranges = place ? toRanges(runs, place) : [];
        const words = sentence.words.flatMap((word) => {
          if (!place || !ranges.length) return [];
          const { start, end } = Fold.span(sentence.text, word.start - sentence.start, word.end - sentence.start);
          return start < end ? toRanges(runs, { start: place.start + start, end: place.start + end }) : [];
        });
        located.push({ sentence, ranges, words, written: ranges.join(""), report, index, key: keys[located.length] });
        yield;
      }
    }
    return located;
  }

  /** @param {import("../protocol.js").Sentence[]} sentences */
  function keysOf(sentences) {
    /** @type {Map<string, number>} */
    const copies = new Map();
    return sentences.map(({ text }) => {
      copies.set(text, (copies.get(text) ?? 0) + 1);
      return `${copies.get(text)} ${text}`;
    });
  }

  /**
   * @param {import("../protocol.js").Report} report
   * @returns {Steps<Quote[]>}
   */
  function* quotes({ text, sentences }) {
    const found = [];
    let [after, opens] = [0, true];
    for (const [i, sentence] of sentences.entries()) {
      // The report's offsets count code points, and finding the text is quicker than converting them.
      after = text.indexOf(sentence.text, after) + sentence.text.length;
      const next = sentences[i + 1];
      const closes = !next || text.slice(after, after + next.start - sentence.end).includes("\n");
      found.push({ text: Fold.text(sentence.text), opens, closes });
      opens = closes;
      yield;
    }
    return found;
  }

  /** @param {Range | null} within */
  function* readPage(within) {
    /** @type {Run[]} */
    const runs = [];
    const breaks = new Set([0]);
    let text = "";
    /** @type {(element: Element, isBlock: boolean) => void} */
    const atEdge = (_, isBlock) => void (isBlock && breaks.add(text.length));
    yield* Reading.walk({
      enter: atEdge,
      leave: atEdge,
      text(node, block) {
        if (within && !within.intersectsNode(node)) return;
        const from = within?.startContainer === node ? within.startOffset : 0;
        const data = node.data.slice(from, within?.endContainer === node ? within.endOffset : undefined);
        const start = text.length;
        text += Fold.text(data);
        runs.push({ node, data, from, start, end: text.length, block });
      },
    });
    return { runs, text, breaks };
  }

  /**
   * The index of the run that holds a folded offset.
   * @param {Run[]} runs
   * @param {number} offset
   */
  function runAt(runs, offset) {
    let [low, high] = [0, runs.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (runs[middle].end > offset) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /**
   * @param {Run[]} runs
   * @param {Span} span
   * @returns {Range[]} None if the page has changed that text since it was read.
   */
  function toRanges(runs, { start, end }) {
    const covered = runs.slice(runAt(runs, start), runAt(runs, end - 1) + 1);
    if (!covered.every(({ node, data, from }) => node.isConnected && node.data.startsWith(data, from))) return [];
    const parts = covered.map((run, i) => {
      const units = Fold.unfold(run.data, { start: start - run.start, end: end - run.start });
      const range = new Range();
      range.setStart(run.node, run.from + (i === 0 ? units.start : 0));
      range.setEnd(run.node, run.from + (i === covered.length - 1 ? units.end : run.data.length));
      return range;
    });
    // One range cannot cross a shadow boundary, and must not take in text that the walk skipped.
    const [whole, last] = [parts[0].cloneRange(), parts[parts.length - 1]];
    whole.setEnd(last.endContainer, last.endOffset);
    return String(whole) === parts.join("") ? [whole] : parts;
  }

  /**
   * Whether text that is laid out is nevertheless kept from the eye.
   * @param {Range | undefined} range
   */
  function isConcealed(range) {
    if (!range) return true;
    const box = range.getBoundingClientRect();
    if (!box.width || box.right + scrollX <= 0) return true;
    for (const element of Reading.ancestors(range.startContainer)) {
      const { opacity, overflow } = getComputedStyle(element);
      const { width, height } = element.getBoundingClientRect();
      const clips = overflow !== "visible" && element !== document.body && element !== document.documentElement;
      if (opacity === "0" || (clips && Math.min(width, height) < CLIPPED_PX)) return true;
    }
    return false;
  }

  return { sentences, keysOf };
})();
