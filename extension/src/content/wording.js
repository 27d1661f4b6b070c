// What we tell the reader. Text between backticks is shown as a command.

/** @typedef {{title: string, body: string}} Notice */
/** @typedef {Notice & {share?: number}} Wait `share` is how much is done, from 0 to 1, if that is known. */

/* exported Wording */
var Wording = (() => {
  /** @type {Record<import("../protocol.js").BiasType, Notice>} */
  const TYPES = {
    loaded_language: { title: "Loaded language", body: "Words that judge, where a plain word would do." },
    framing: { title: "Framing", body: "One reading of events, presented as the fact." },
    informational: {
      title: "Selective detail",
      body: "A one-sided fact or quotation that may sway your view of someone.",
    },
    source_restriction: { title: "Weak sourcing", body: "A contested claim with an unnamed or vague source." },
  };

  /**
   * What a marked sentence does, given its shaded words in quotation marks, or nothing if it has none.
   * @type {Record<import("../protocol.js").BiasType, (words: string) => string>}
   */
  const REASONS = {
    loaded_language: (words) => `passes judgement ${words ? `with ${words}` : "in its wording"}, where plainer words would do`,
    framing: (words) => `presents one reading of events as the fact${words && `, with ${words}`}`,
    informational: (words) => `brings in a one-sided detail that may sway your view${words && `: ${words}`}`,
    source_restriction: (words) => `rests a contested claim on an unnamed or vague source${words && `: ${words}`}`,
  };
  /** A card repeats no more of a shaded phrase. */
  const MAX_PHRASE_WORDS = 10;

  const QUOTED = { title: "Mark quoted and reported bias", body: "In the words and views of others, with a fainter line" };

  /** @type {Record<import("../protocol.js").Topic["stance"], string>} */
  const STANCES = { left: "Leans left", right: "Leans right", mixed: "Argues both ways", none: "No side found" };

  /** @type {Record<import("../protocol.js").Sensitivity, Notice>} */
  const SENSITIVITIES = {
    cautious: { title: "Cautious", body: "Marks only the clearest cases" },
    balanced: { title: "Balanced", body: "Weighs misses against false alarms" },
    sensitive: { title: "Sensitive", body: "Marks more, with more false alarms" },
  };

  /** @type {Record<import("../protocol.js").Stage, Notice>} */
  const STAGES = {
    analyzing: { title: "Reading the article…", body: "It is analysed on this computer." },
    loading: { title: "Loading the models…", body: "Leave this open and the analysis will begin." },
    busy: { title: "The server is busy…", body: "Leave this open and the analysis will begin when it is free." },
    restarting: { title: "The server has gone away…", body: "If it is restarting, the analysis will go on." },
  };

  /** @type {Record<"not_article" | "unsupported_language", Notice>} */
  const STATUSES = {
    not_article: {
      title: "This is not an article",
      body: "It looks like a front page, a list or a shop, so nothing was analysed. Open a single story and click there.",
    },
    unsupported_language: {
      title: "This article is not in English",
      body: "The models know only English, so nothing was analysed.",
    },
  };

  const DEFAULT_PORT = 7747;
  const PAGE_LOADING = { title: "Waiting for the page…", body: "The analysis will begin when it has loaded." };
  const PENDING = "Working this out…";
  const NO_TOPIC = "No topic found. That is normal: many articles are about none of the disputes in the topic pack.";
  const NO_SOURCES = "Nobody was found to be quoted or reported.";
  const NO_MARKS = "No sentence was marked. That does not make the article unbiased or true.";
  const CAVEAT = "A model’s estimates, which can be wrong. It checks no facts, and unmarked does not mean fair.";

  /**
   * @param {import("../protocol.js").Failure} failure
   * @returns {Notice}
   */
  function failure({ code, port, detail }) {
    const option = port === DEFAULT_PORT ? "" : ` --port ${port}`;
    const [serve, make] = [`\`prism-local serve${option}\``, `\`make serve${option && ` ARGS="${option.trim()}"`}\``];
    /** @type {Record<typeof code, [string, string]>} */
    const notices = {
      not_paired: [
        "This copy of the extension is not set up",
        "Start the server with `prism-local serve`, then pair with it in the extension’s settings.",
      ],
      server_stopped: [
        "The server is not running",
        `Nothing answers on port ${port}. Start it with ${serve}, or ${make} in the checkout.`,
      ],
      no_answer: [
        "The server is not answering",
        `The program on port ${port} took too long. Stop it and run ${serve} again.`,
      ],
      other_program: [
        `Another program is using port ${port}`,
        "Nothing was sent to it. Stop that program, or choose a free port with `prism-local serve --port N`. " +
          "A paired extension must then be paired on that port.",
      ],
      wrong_token: [
        "The server has a different token",
        `Run \`prism-local extension\` to renew this extension’s. If that does not help, the server on port ${port} ` +
          "is somebody else’s, or needs restarting.",
      ],
      pairing_lost: [
        "The server has a different token",
        `If you rotated it, pair again in the extension’s settings. If not, the server on port ${port} is somebody ` +
          "else’s.",
      ],
      wrong_version: [
        "The server is a different version",
        "Update prism-local and restart the server. Then update the extension: from its store, or by running " +
          "`prism-local extension` and reloading it on the browser’s extensions page.",
      ],
      too_large: [
        "This page is too large",
        detail ?? "It has over 5 MB of markup. Paste the article into the page that `prism-local serve` links to.",
      ],
      server_error: ["The server could not do that", detail ?? ""],
      interrupted: ["The analysis was interrupted", `${detail ?? ""} If trying again does not help, reload the page.`],
      page_changed: ["The page has changed", "The text that was analysed is no longer here."],
    };
    const [title, body] = notices[code];
    return { title, body };
  }

  /**
   * A notice in one line, for where there is no room for a heading.
   * @param {Notice} notice
   */
  function line({ title, body }) {
    return `${title}. ${body.replaceAll(/`(.*?)`/g, "“$1”")}`;
  }

  /** @param {import("../protocol.js").Sentence} sentence */
  function type(sentence) {
    return TYPES[sentence.type ?? "framing"];
  }

  /**
   * @param {import("../protocol.js").Stage} stage
   * @param {import("../protocol.js").Progress} [progress]
   * @returns {Wait}
   */
  function wait(stage, progress) {
    if (!progress) return STAGES[stage];
    const { step, done, total } = progress;
    const amounts = [done, total].filter((bytes) => bytes !== null).map(size);
    const body = `${amounts.length ? `${amounts.join(" of ")}. This happens only once. ` : ""}${STAGES[stage].body}`;
    return { title: `${step}…`, body, share: total ? (done ?? 0) / total : undefined };
  }

  /** @param {number} bytes */
  function size(bytes) {
    return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;
  }

  /**
   * Why a sentence is marked, in its own shaded words.
   * @param {Pick<Located, "sentence" | "isHeadline">} mark
   */
  function reason({ sentence, isHeadline }) {
    const points = Array.from(sentence.text);
    const phrases = sentence.words.map(({ start, end }) => {
      const words = points.slice(start - sentence.start, end - sentence.start).join("").split(/\s+/);
      return `“${words.slice(0, MAX_PHRASE_WORDS).join(" ")}${words.length > MAX_PHRASE_WORDS ? "…" : ""}”`;
    });
    const words = new Intl.ListFormat("en-GB").format(new Set(phrases));
    return `This ${isHeadline ? "headline" : "sentence"} ${REASONS[sentence.type ?? "framing"](words)}.`;
  }

  /**
   * Whose the bias is. Empty if it is the writer's.
   * @param {import("../protocol.js").Sentence} sentence
   */
  function whose({ voice, speaker }) {
    const name = speaker ?? "someone else";
    if (voice === "quoted") return `These are the quoted words of ${name}, not the writer’s own.`;
    return voice === "reported" ? `This is the view of ${name}, which the writer reports.` : "";
  }

  /** @param {number} bias */
  function certainty(bias) {
    const word = bias >= 0.85 ? "Very likely" : bias >= 0.65 ? "Likely" : "Possibly";
    // Rounding must not turn an estimate into a certainty.
    return `${word} biased · ${Math.min(99, Math.round(bias * 100))}%`;
  }

  /** @param {number} number */
  function sentences(number) {
    return `${number} ${number === 1 ? "sentence" : "sentences"}`;
  }

  /**
   * @param {Pick<Located, "isHeadline">[]} marks
   * @param {number | null} total The article's sentences. Null while only the first have been read.
   */
  function count(marks, total) {
    const marked = marks.filter(({ isHeadline }) => !isHeadline).length;
    const headline = marked < marks.length ? "Headline and " : "";
    return headline + (total === null ? `${sentences(marked)} marked so far` : `${marked} of ${sentences(total)} marked`);
  }

  return {
    TYPES,
    STANCES,
    SENSITIVITIES,
    STAGES,
    STATUSES,
    PAGE_LOADING,
    QUOTED,
    PENDING,
    NO_TOPIC,
    NO_SOURCES,
    NO_MARKS,
    CAVEAT,
    failure,
    line,
    type,
    wait,
    reason,
    whose,
    certainty,
    sentences,
    count,
  };
})();
