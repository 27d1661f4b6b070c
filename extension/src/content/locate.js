// Turns the report's sentences and words into ranges of the live page.

/**
 * @typedef {object} Located
 * @property {import("../protocol.js").Sentence} sentence
 * @property {Range[]} ranges None if the sentence was not found; several if hidden text or a shadow root divides it.
 * @property {Range[]} words
 */

/* exported Locate */
var Locate = (() => {
  /** @typedef {import("../protocol.js").Span} Span */
  /** @typedef {{node: Text, start: number, end: number, block: Element}} Run A text node, and its folded offsets. */

  /** Text for screen readers is usually clipped to a box of one pixel. */
  const CLIPPED_PX = 2;

  /**
   * @param {import("../protocol.js").Report} report
   * @returns {Located[]} One for each of the report's sentences.
   */
  function sentences(report) {
    const { runs, text, breaks } = readPage();
    const places = Align.place(quotes(report), {
      text,
      breaks,
      look: (offset) => look(runs[runAt(runs, offset)].block),
      isConcealed: (start, end) => isConcealed(toRanges(runs, { start, end })[0]),
    });
    return report.sentences.map((sentence, i) => {
      const place = places[i];
      if (!place) return { sentence, ranges: [], words: [] };
      const words = sentence.words.flatMap((word) => {
        const { start, end } = Fold.span(sentence.text, word.start - sentence.start, word.end - sentence.start);
        return start < end ? toRanges(runs, { start: place.start + start, end: place.start + end }) : [];
      });
      return { sentence, ranges: toRanges(runs, place), words };
    });
  }

  /**
   * @param {import("../protocol.js").Report} report
   * @returns {Quote[]}
   */
  function quotes({ text, sentences }) {
    const points = Array.from(text);
    /** @param {number} i */
    const breakBefore = (i) =>
      i === 0 || i === sentences.length || points.slice(sentences[i - 1].end, sentences[i].start).includes("\n");
    return sentences.map(({ text }, i) => ({
      text: Fold.text(text),
      opens: breakBefore(i),
      closes: breakBefore(i + 1),
    }));
  }

  function readPage() {
    /** @type {Run[]} */
    const runs = [];
    /** @type {Element[]} */
    const blocks = [document.documentElement];
    const breaks = new Set([0]);
    let text = "";
    Reading.walk({
      enter(element, { display }) {
        if (element.localName !== "br" && /^(inline|contents|ruby)/.test(display)) return;
        blocks.push(element);
        breaks.add(text.length);
      },
      leave(element) {
        if (blocks.at(-1) !== element) return;
        blocks.pop();
        breaks.add(text.length);
      },
      text(node) {
        const start = text.length;
        text += Fold.text(node.data);
        runs.push({ node, start, end: text.length, block: blocks[blocks.length - 1] });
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
   * @returns {Range[]}
   */
  function toRanges(runs, { start, end }) {
    const covered = runs.slice(runAt(runs, start), runAt(runs, end - 1) + 1);
    const parts = covered.map((run, i) => {
      const units = Fold.unfold(run.node.data, { start: start - run.start, end: end - run.start });
      const range = new Range();
      range.setStart(run.node, i === 0 ? units.start : 0);
      range.setEnd(run.node, i === covered.length - 1 ? units.end : run.node.length);
      return range;
    });
    // One range cannot cross a shadow boundary, and must not take in text that the walk skipped.
    const [whole, last] = [parts[0].cloneRange(), parts[parts.length - 1]];
    whole.setEnd(last.endContainer, last.endOffset);
    return String(whole) === parts.join("") ? [whole] : parts;
  }

  /** @param {Element} block */
  function look(block) {
    return [block, block.parentElement].map((element) => `${element?.localName}.${element?.className}`).join(" in ");
  }

  /**
   * Whether text that is laid out is nevertheless kept from the eye.
   * @param {Range} range
   */
  function isConcealed(range) {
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

  return { sentences };
})();
