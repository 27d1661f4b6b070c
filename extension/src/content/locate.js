// Turns the report's sentences and words into ranges of the live page.

/**
 * @typedef {object} Line A sentence of a report, or its headline.
 * @property {import("../protocol.js").Sentence} sentence
 * @property {import("../protocol.js").Report} report
 * @property {boolean} isHeadline
 * @property {number} index Its place among the report's sentences. The headline's is -1.
 * @property {string} key The same for the same sentence in a later report.
 *
 * @typedef {object} Place
 * @property {Range[]} ranges None if the sentence was not found; several if hidden text or a shadow root divides it.
 * @property {Range[]} words
 * @property {string} written The text of `ranges` when they were made.
 *
 * @typedef {Line & Place} Located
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
   * @returns {Steps<Located[]>} One for each of their `lines`.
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
    /** @type {Located[]} */
    const located = [];
    for (const [report, own] of Map.groupBy(lines(reports), (line) => line.report)) {
      const places = yield* Align.place(yield* quotes(report), page);
      for (const line of own) {
        const { sentence, isHeadline, index } = line;
        const place = isHeadline ? placeHeadline(sentence.text, places, page, runs) : places[index];
        const ranges = place ? toRanges(runs, place) : [];
        const words = sentence.words.flatMap((word) => {
          if (!place || !ranges.length) return [];
          const { start, end } = Fold.span(sentence.text, word.start - sentence.start, word.end - sentence.start);
          return start < end ? toRanges(runs, { start: place.start + start, end: place.start + end }) : [];
        });
        located.push({ ...line, ranges, words, written: ranges.join("") });
        yield;
      }
    }
    return located;
  }

  /**
   * @param {import("../protocol.js").Report[]} reports
   * @returns {Line[]} Each report's headline, and then its sentences.
   */
  function lines(reports) {
    const keys = keysOf(reports.flatMap((report) => report.sentences));
    let next = 0;
    return reports.flatMap((report) => {
      const { headline, sentences } = report;
      const body = sentences.map((sentence, index) => ({ sentence, report, isHeadline: false, index, key: keys[next++] }));
      if (!headline) return body;
      return [{ sentence: headline, report, isHeadline: true, index: -1, key: `headline ${headline.text}` }, ...body];
    });
  }

  /**
   * A page repeats its headline in breadcrumbs, sticky bars and teasers. We take the highest heading, and of those the
   * nearest to the text.
   * @param {string} headline
   * @param {(Span | null)[]} places Of the article's text.
   * @param {Haystack} page
   * @param {Run[]} runs
   * @returns {Span | undefined}
   */
  function placeHeadline(headline, places, page, runs) {
    const [text, body] = [Fold.text(headline), places.filter((place) => place !== null)];
    /** @param {number} start */
    const level = (start) => {
      const around = Array.from(Reading.ancestors(runs[runAt(runs, start)].node), ({ localName }) => localName);
      return Number(around.find((name) => /^h[1-6]$/.test(name))?.[1] ?? 7);
    };
    return Align.occurrences(page.text, text)
      .map((start) => ({ start, end: start + text.length }))
      .filter(({ start, end }) => page.breaks.has(start) && page.breaks.has(end) && !page.isConcealed(start, end))
      .filter(({ start, end }) => !body.some((place) => place.start < end && start < place.end))
      .map((span) => ({ ...span, level: level(span.start), distance: Math.abs(span.end - (body[0]?.start ?? 0)) }))
      .sort((a, b) => a.level - b.level || a.distance - b.distance)
      .at(0);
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
   * @returns {Steps<Quote[]>} Its sentences, and then the paragraphs that it has not read yet. These settle the first
   *   sentences' places as the whole report will.
   */
  function* quotes({ text, sentences }) {
    const found = [];
    let [after, opens] = [0, true];
    for (const [i, sentence] of sentences.entries()) {
      // The report's offsets count code points, and finding the text is quicker than converting them.
      after = text.indexOf(sentence.text, after) + sentence.text.length;
      const next = sentences[i + 1];
      const gap = next && text.slice(after, after + next.start - sentence.end);
      const closes = next ? gap.includes("\n") : !text.slice(after).split("\n", 1)[0].trim();
      found.push({ text: Fold.text(sentence.text), opens, closes });
      opens = closes;
      yield;
    }
    for (const paragraph of text.slice(after).split("\n").map(Fold.text).filter(Boolean)) {
      found.push({ text: paragraph, opens, closes: true });
      opens = true;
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

  return { sentences, lines, keysOf };
})();
