// Every message between the background script and a page, and the server's report that they carry.
// Types only: content scripts cannot import modules, so nothing here may be needed at run time.

/**
 * The parts of `prism_local/report.py` that we read. Offsets count code points of `Report.text`, and the headline's
 * those of `Report.title`.
 * @typedef {"loaded_language" | "framing" | "informational" | "source_restriction"} BiasType
 * @typedef {"cautious" | "balanced" | "sensitive"} Sensitivity
 * @typedef {{start: number, end: number}} Span
 *
 * @typedef {object} Sentence
 * @property {string} text
 * @property {number} start
 * @property {number} end
 * @property {number} bias
 * @property {boolean} flagged
 * @property {BiasType | null} type
 * @property {Span[]} words
 * @property {"writer" | "quoted" | "reported"} voice
 * @property {string | null} speaker
 * @property {boolean} in_article
 *
 * @typedef {object} Topic
 * @property {string} name
 * @property {string} left
 * @property {string} right
 * @property {number} score
 * @property {"left" | "right" | "mixed" | "none"} stance
 * @property {number[]} evidence
 * @property {number | null} strongest
 *
 * @typedef {object} Report
 * @property {"ok" | "not_article" | "unsupported_language"} status
 * @property {string} text
 * @property {string | null} title
 * @property {string | null} url
 * @property {{hierbias: string}} models
 * @property {Sensitivity} sensitivity
 * @property {Sentence | null} headline
 * @property {Sentence[]} sentences Fewer than `summary.sentences` if only the first were asked for.
 * @property {{sentences: number}} summary
 * @property {{name: string, named: boolean, sentences: number[]}[]} sources
 * @property {Span[]} quotations
 * @property {Topic[]} topics
 *
 * @typedef {object} Correction A stored verdict on a sentence.
 * @property {string} id
 * @property {BiasType | "none"} label
 * @property {(BiasType | "none")[]} earlier
 * @property {string[]} before
 * @property {string[]} after
 *
 * @typedef {object} Perspective An article of the library.
 * @property {string | null} title
 * @property {string | null} url
 * @property {string | null} date
 * @property {string | null} outlet_name
 * @property {{label: string} | null} rating The outlet's lean, with whose rating it is.
 * @property {Topic["stance"]} side The article's own.
 * @property {string} excerpt
 * @property {Pick<Topic, "name" | "stance">[]} topics
 */

/**
 * Why a request has no answer. `content/wording.js` has the explanation and the fix for each.
 * @typedef {"not_paired" | "server_stopped" | "no_answer" | "other_program" | "wrong_token" | "pairing_lost"
 *   | "wrong_version" | "too_large" | "server_error" | "interrupted" | "page_changed"} FailureCode
 * @typedef {{code: FailureCode, port?: number, detail?: string}} Failure
 */

/**
 * Background to page. The answer is whether this document can be read.
 * @typedef {"icon" | "shortcut" | "selection" | "automatic"} Trigger
 * @typedef {object} Command
 * @property {Trigger} trigger
 * @property {string} panelCss
 * @property {boolean | null} always Whether "Always on this site" is on; null where it is not offered.
 * @property {string} [selection] The browser's copy of the selected text, for when it lies in a frame or a field.
 *
 * Page to background. The answer to `always` is whether it is now on, and to `style` whether the sheet is in.
 * `replaced` says that other text has taken the article's place, and asks for an `automatic` command if one is due.
 * `report` opens the server's story report in a tab, and is answered with whether it did.
 * `room` asks for `content/room.css`.
 * @typedef {{kind: "badge", text: string, title: string}} Badge
 * @typedef {Badge | {kind: "always", on: boolean} | {kind: "style", selector: string} | {kind: "settings"}
 *   | {kind: "replaced"} | {kind: "report", path: string} | {kind: "room"}} Note
 *
 * Page to background, as the only message on a new port. Closing the port abandons the request. Each can be repeated
 * without harm. `background/requests.js` has the route for each.
 * @typedef {"sentences" | "stance" | "correct" | "retract" | "recall" | "save" | "perspectives" | "history"} RequestKind
 * @typedef {{kind: RequestKind, body: Record<string, unknown>}} ServerRequest
 *
 * Background to page, on that port: any number of `progress`, then one of the other two.
 * @typedef {"loading" | "busy" | "restarting" | "analyzing"} Stage
 * @typedef {{step: string, done: number | null, total: number | null}} Progress Of the server's models, in bytes.
 * @typedef {(stage: Stage, progress?: Progress) => void} OnStage
 * @typedef {{kind: "progress", stage: Stage, progress?: Progress} | {kind: "answer", body: any}
 *   | {kind: "failure", failure: Failure}} Reply
 *
 * Page to the frame that shows other perspectives.
 * @typedef {{perspectives: Perspective[], library_size: number, report: string | null, dark: boolean}} PerspectivesMessage
 */

export {};
