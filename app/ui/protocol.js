/**
 * What the page asks of Python and what it gets back. app/worker/handlers/protocol.py has the same shapes.
 *
 * @typedef {{file: File, path: string}} Picked
 * @typedef {{language: string, region: string, time_zone: string}} Locale
 *
 * @typedef {Locale & {
 *   reasoning: boolean | null, tool_details: boolean, instructions: boolean, times: boolean,
 *   answers_only: boolean, files: boolean, front_matter: boolean, all_branches: boolean, combine: boolean,
 *   paper: string, name_pattern: string, redact: boolean, redact_words: string[]
 * }} Options
 *
 * @typedef {{
 *   text: string, sort: string, platform: string, model: string, project: string, since: string, until: string,
 *   starred: boolean, has_pictures: boolean, has_code: boolean
 * }} Query Days are "YYYY-MM-DD", both included.
 *
 * @typedef {{leaf?: string | null, omitted?: string[], only?: string[]}} Choice
 * @typedef {{key: string, choice: Choice}} Part One conversation, or some of it.
 * @typedef {string[]} Marked Text in pieces, of which every second one is a hit.
 * @typedef {{heading: string, lines: string[]}} Entry
 * @typedef {{entries: Entry[], more: number}} Account The start of a report, and how many entries follow.
 *
 * @typedef {{type: "download", done: number, total: number}} Downloading
 * @typedef {{type: "progress", done: number, total: number}} Advancing
 * @typedef {{type: "file", index: number}} Touching The file that is about to be read.
 *
 * @typedef {{problems: string[], skipped: Account, empty: number, failed: number}} Troubles
 * @typedef {{key: string, title: Marked, platform: string, date: number | null, turns: number, starred: boolean}} Row
 * @typedef {{total: number, matched: number, start: number, rows: Row[]}} Listing
 * @typedef {{value: string, name: string, count: number}} Tally
 * @typedef {{months: Record<string, number>, platforms: Tally[], models: Tally[], projects: Tally[]}} Overview
 *
 * @typedef {{leaves: string[], index: number}} Fork
 * @typedef {{
 *   index: number, id: string, role: "user" | "assistant", speaker: string, details: string, gist: string,
 *   html: string, clipped: boolean, forks: Fork[]
 * }} Turn
 * @typedef {{
 *   title: string, details: string, preface: string, ids: string[], prompts: number[], hits: number[],
 *   elsewhere: string | null, redacted: [string, string][], notices: string[], signed: boolean, styles: string
 * }} Outline A branch as a whole. `prompts` and `hits` count into `ids`.
 * @typedef {{key: string, leaf: string | null, text: string, options: Options}} View
 *
 * @typedef {{file: Blob | null, name: string, converted: number, failed: number, report: Account}} Exported
 *
 * @typedef {object} Methods Each method's parameters, result and events.
 * @property {[{}, Blob, never]} example
 * @property {[{files: Picked[]}, null, Advancing | Touching]} add
 * @property {[{}, null, never]} clear
 * @property {[{locale: Locale}, Troubles, never]} troubles
 * @property {[{text: string, locale: Locale}, Overview, never]} overview
 * @property {[{query: Query, locale: Locale, start: number, count: number}, Listing, never]} find
 * @property {[{query: Query, locale: Locale}, string[], never]} keys
 * @property {[{keys: string[], text: string}, null, {key: string, snippet: Marked}]} snippets
 * @property {[{keys: string[]}, boolean, never]} signed
 * @property {[{}, null, never]} warm
 * @property {[View, Outline, never]} outline
 * @property {[View & {start: number, stop: number, backwards?: boolean, whole?: boolean}, Turn[], never]} turns
 * @property {[Part & {options: Options, rich: boolean}, string, never]} copy
 * @property {[
 *   {keys: string[], choices: Record<string, Choice>, format: string, options: Options},
 *   Exported,
 *   Advancing | Downloading
 * ]} export
 */

export {};
