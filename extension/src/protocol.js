// Every message between the background script and a page, and the server's report that they carry.
// Types only: content scripts cannot import modules, so nothing here may be needed at run time.

/**
 * The parts of `prism_local/report.py` that we read. Offsets count code points of `Report.text`.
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
 * @property {boolean} quoted
 *
 * @typedef {object} Topic
 * @property {string} name
 * @property {string} left
 * @property {string} right
 * @property {number} score
 * @property {"left" | "right" | "mixed" | "none"} stance
 * @property {number[]} evidence
 *
 * @typedef {object} Report
 * @property {"ok" | "not_article" | "unsupported_language"} status
 * @property {string} text
 * @property {Sensitivity} sensitivity
 * @property {Sentence[]} sentences
 * @property {Topic[]} topics
 */

/**
 * Why there is no report. `content/wording.js` has the explanation and the fix for each.
 * @typedef {"not_configured" | "server_stopped" | "no_answer" | "other_program" | "wrong_token" | "wrong_version"
 *   | "too_large" | "server_error" | "interrupted" | "page_changed"} FailureCode
 * @typedef {{code: FailureCode, port?: number, detail?: string}} Failure
 */

/**
 * Background to page, on a click of the toolbar icon. The answer is whether the panel can be shown in this document.
 * @typedef {{kind: "toggle", panelCss: string}} Toggle
 *
 * Page to background, with no answer.
 * @typedef {{kind: "badge", text: string, title: string}} Badge
 *
 * Page to background, as the only message on a new port. Closing the port abandons the request.
 * A sensitivity, if given, is also remembered for later pages.
 * @typedef {{html: string, title: string, url: string}} CapturedPage
 * @typedef {{kind: "analyze", page: CapturedPage, sensitivity?: Sensitivity}} Analyze
 *
 * Background to page, on that port: any number of `progress`, then one of the other two.
 * @typedef {"loading" | "busy" | "analyzing"} Stage
 * @typedef {{kind: "report", report: Report} | {kind: "failure", failure: Failure}} Outcome
 * @typedef {{kind: "progress", stage: Stage} | Outcome} Reply
 */

export {};
