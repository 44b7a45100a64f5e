/** The choices that are remembered between visits. Nothing from a conversation is among them. */

import { state, update } from "./state.js";

/** @import {Locale, Options} from "./protocol.js" */

const KEY = "chatbinder.settings";
// Later versions may add fields; a field whose meaning changes gets a new name.
const VERSION = 1;
const LANGUAGES = ["en", "tr", "de", "fr", "es"];
const LETTER_REGIONS = /-(US|CA|MX|PH|CL|CO|VE)\b/i;

export const DEFAULT_OPTIONS = {
  reasoning: "auto",
  tool_details: false,
  instructions: false,
  times: true,
  answers_only: false,
  files: true,
  front_matter: false,
  all_branches: false,
  combine: false,
  paper: LETTER_REGIONS.test(navigator.language) ? "letter" : "a4",
  name_pattern: "{date} {title} {id}",
  time_zone: "",
  redact: false,
};
const DEFAULTS = { ...DEFAULT_OPTIONS, format: "docx", language: "" };

/** @type {Record<string, (value: string) => boolean>} */
const ALLOWED = {
  reasoning: (value) => ["auto", "on", "off"].includes(value),
  paper: (value) => ["a4", "letter"].includes(value),
  language: (value) => LANGUAGES.includes(value),
  time_zone: (value) => Intl.supportedValuesOf("timeZone").includes(value) || value === "UTC",
};

/** @type {Readonly<typeof DEFAULTS>} */
export const settings = { ...DEFAULTS };

/** @type {string[]} Kept out of `settings`, so that it cannot be stored. */
let redactWords = [];

/** @returns {Record<string, any>} */
function stored() {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    // Storage is blocked, or holds something else under this name.
    return {};
  }
}

for (const [name, value] of Object.entries(stored())) {
  const fits = name in DEFAULTS && typeof value === typeof Reflect.get(DEFAULTS, name);
  if (fits && (ALLOWED[name]?.(value) ?? true)) Reflect.set(settings, name, value);
}

/** @param {Partial<typeof DEFAULTS>} changes */
export function remember(changes) {
  Object.assign(settings, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...stored(), ...changes }));
  } catch {
    // With storage blocked, the choice still holds for this visit.
  }
  update({ settings: state.settings + 1 });
}

/** @param {string[]} words */
export function setRedactWords(words) {
  redactWords = words;
  update({ settings: state.settings + 1 });
}

/** @returns {Locale} */
export function locale() {
  const spoken = navigator.languages.map((tag) => tag.split("-")[0].toLowerCase());
  const language = settings.language || spoken.find((code) => LANGUAGES.includes(code)) || "en";
  const own = settings.language ? navigator.languages[spoken.indexOf(language)] : navigator.language;
  // Linux without a locale reports "en-US@posix", which Intl refuses.
  return { language, region: (own || language).split("@")[0], time_zone: settings.time_zone };
}

/** @returns {Options} */
export function options() {
  const { format: _, reasoning, ...rest } = settings;
  return {
    ...rest,
    ...locale(),
    reasoning: reasoning === "auto" ? null : reasoning === "on",
    name_pattern: settings.name_pattern.trim() || DEFAULTS.name_pattern,
    redact_words: redactWords,
  };
}
