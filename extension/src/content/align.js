// Decides where each sentence of the report lies in the page's text. Works on folded strings and needs no DOM.
//
// A sentence may occur more than once: in a teaser, a pull quote, a copy for screen readers. So we choose among all
// occurrences at once, as the best-scoring chain that keeps the report's order, and leave out a sentence whose place
// that does not settle.

/**
 * @typedef {object} Quote A sentence to find.
 * @property {string} text
 * @property {boolean} opens Whether it is the first of its paragraph.
 * @property {boolean} closes Whether it is the last.
 *
 * @typedef {object} Haystack
 * @property {string} text
 * @property {Set<number>} breaks The offsets at which a block or a line begins or ends.
 * @property {(offset: number) => string} look Equal for blocks that are marked up alike.
 * @property {(start: number, end: number) => boolean} isConcealed Slow, so asked only about repeated sentences.
 */

/* exported Align */
var Align = (() => {
  /**
   * `found` outweighs the rest, so that no sentence is given up to improve another's place. `bodyLook` outweighs one
   * neighbour, because a pull quote beside the paragraph that it repeats has one neighbour too.
   */
  const SCORE = { found: 40, concealed: -20, neighbour: 3, bodyLook: 4, edge: 2 };
  /** A shorter text can turn up by chance, inside another sentence or in a menu. */
  const DISTINCTIVE_CHARS = 25;
  /** Bounds the work on a text that occurs everywhere. */
  const MAX_SPARE_OCCURRENCES = 100;
  /** This many undecided sentences in a row mean that the page holds the passage twice, and either copy is right. */
  const COPIED_RUN = 5;

  /** @typedef {{quote: number, start: number, end: number, score: number}} Candidate */

  /**
   * @param {Quote[]} quotes
   * @param {Haystack} page
   * @returns {Steps<(import("../protocol.js").Span | null)[]>} One for each quote.
   */
  function* place(quotes, page) {
    const chain = yield* settledChain(yield* scoredCandidates(quotes, page), page.text.length);
    /** @type {(Candidate | null)[]} */
    const places = quotes.map(() => null);
    chain.forEach((choice, i) => {
      const touches = chain[i - 1]?.end === choice.start || chain[i + 1]?.start === choice.end;
      if (touches || standsAlone(quotes[choice.quote], choice, page)) places[choice.quote] = choice;
    });
    return places;
  }

  /**
   * Whether an occurrence is convincing with no neighbour beside it.
   * @param {Quote} quote
   * @param {Candidate} candidate
   * @param {Haystack} page
   */
  function standsAlone(quote, { start, end }, { breaks }) {
    // A block to itself is right for a heading or a one-line paragraph. For part of a paragraph it means a teaser.
    if (breaks.has(start) && breaks.has(end)) return quote.opens && quote.closes;
    return quote.text.length >= DISTINCTIVE_CHARS;
  }

  /**
   * @param {Quote[]} quotes
   * @param {Haystack} page
   * @returns {Steps<Candidate[][]>} For each quote, in page order.
   */
  function* scoredCandidates(quotes, page) {
    /** @type {number[][]} */
    const starts = quotes.map(() => []);
    for (const [text, copies] of Map.groupBy(quotes.keys(), (i) => quotes[i].text)) {
      yield;
      const found = occurrences(page.text, text);
      const spare = found.length - copies.length;
      if (Math.abs(spare) > MAX_SPARE_OCCURRENCES) continue;
      // Order is kept, so the nth copy in the report can only be near the nth on the page.
      copies.forEach((quote, n) => {
        starts[quote] = found.slice(Math.max(0, n + Math.min(0, spare)), n + Math.max(0, spare) + 1);
      });
    }
    const bodyLook = commonest(starts.filter((found) => found.length === 1).map(([start]) => page.look(start)));
    /** @type {Candidate[][]} */
    const candidates = quotes.map(() => []);
    for (const [quote, { text, opens, closes }] of quotes.entries()) {
      for (const start of starts[quote]) {
        const end = start + text.length;
        let score = SCORE.found;
        if (page.breaks.has(start) === opens) score += SCORE.edge;
        if (page.breaks.has(end) === closes) score += SCORE.edge;
        if (page.look(start) === bodyLook) score += SCORE.bodyLook;
        if (starts[quote].length > 1 && page.isConcealed(start, end)) score += SCORE.concealed;
        candidates[quote].push({ quote, start, end, score });
        yield;
      }
    }
    return candidates;
  }

  /**
   * @param {string} haystack
   * @param {string} text
   */
  function occurrences(haystack, text) {
    const found = [];
    if (text) for (let at = haystack.indexOf(text); at >= 0; at = haystack.indexOf(text, at + 1)) found.push(at);
    return found;
  }

  /** @param {string[]} values */
  function commonest(values) {
    return [...Map.groupBy(values, (value) => value)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
  }

  /**
   * The best chain, without the sentences that an equally good chain puts somewhere else.
   * @param {Candidate[][]} candidates
   * @param {number} length
   * @returns {Steps<Candidate[]>}
   */
  function* settledChain(candidates, length) {
    // Equal chains are decided for the earliest, so the mirror image gives the latest. Where they agree, all do.
    /** @param {Candidate} candidate */
    const mirror = (candidate) => ({ ...candidate, start: length - candidate.end, end: length - candidate.start });
    const earliest = yield* bestChain(candidates, length);
    const mirrored = yield* bestChain(candidates.map((options) => options.map(mirror)).reverse(), length);
    const latest = new Map(mirrored.map(mirror).map(({ quote, start }) => [quote, start]));

    /** @type {Candidate[]} */
    const settled = [];
    /** @type {Candidate[]} */
    let undecided = [];
    for (const choice of [...earliest, null]) {
      if (choice && latest.get(choice.quote) !== choice.start) {
        undecided.push(choice);
        continue;
      }
      if (undecided.length >= COPIED_RUN) settled.push(...undecided);
      undecided = [];
      if (choice) settled.push(choice);
    }
    return settled;
  }

  /**
   * @param {Candidate[][]} candidates
   * @param {number} length
   * @returns {Steps<Candidate[]>} At most one for each quote, in order and not overlapping.
   */
  function* bestChain(candidates, length) {
    /** @typedef {{last: Candidate, total: number, before: Chain | undefined}} Chain */
    /** @type {(a: Chain | undefined, b: Chain | undefined) => Chain | undefined} */
    const better = (a, b) => (a && b ? ((a.total - b.total || b.last.end - a.last.end) >= 0 ? a : b) : (a ?? b));

    // A Fenwick tree over end offsets gives the best chain that ends at or before an offset in logarithmic time.
    /** @type {Map<number, Chain | undefined>} */
    const tree = new Map();
    /** @param {number} offset */
    const bestUpTo = (offset) => {
      let best;
      for (let i = offset; i > 0; i -= i & -i) best = better(best, tree.get(i));
      return best;
    };

    /** @type {Map<number, Chain>} */
    let previous = new Map();
    for (const options of candidates) {
      yield;
      const chains = options.map((last) => {
        const beside = previous.get(last.start);
        const before = better(bestUpTo(last.start), beside && { ...beside, total: beside.total + SCORE.neighbour });
        return { last, before, total: last.score + (before?.total ?? 0) };
      });
      for (const chain of chains) {
        for (let i = chain.last.end; i <= length; i += i & -i) tree.set(i, better(tree.get(i), chain));
      }
      previous = new Map(chains.map((chain) => [chain.last.end, chain]));
    }

    const chosen = [];
    for (let chain = bestUpTo(length); chain; chain = chain.before) chosen.push(chain.last);
    return chosen.reverse();
  }

  return { place, occurrences, commonest };
})();
