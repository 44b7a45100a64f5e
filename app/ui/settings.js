/** The person's choices. Those that options.py declares as remembered are kept between visits. */

import { DEFAULTS as DECLARED, LANGUAGES, OPTIONS } from "./declared.js";
import { state, update } from "./state.js";

/** @import {Locale, Options} from "./protocol.js" */

const KEY = "chatbinder.settings";
// Later versions may add fields; a field whose meaning changes gets a new name.
const VERSION = 1;
const LETTER_REGIONS = /-(US|CA|MX|PH|CL|CO|VE)\b/i;

export const DEFAULTS = {
  ...DECLARED,
  paper: LETTER_REGIONS.test(navigator.language) ? "letter" : "a4",
  format: "docx",
  language: "",
};

/** @type {Readonly<typeof DEFAULTS>} */
export const settings = { ...DEFAULTS };

export const timeZones = () => [...new Set(["", "UTC", ...Intl.supportedValuesOf("timeZone")])];

/** @param {string} name */
const optionNamed = (name) => OPTIONS.find((option) => option.name === name);

/** @param {[string, unknown]} setting */
const isRemembered = ([name]) => name === "format" || optionNamed(name)?.remembered;

/**
 * @param {string} name
 * @param {any} value
 */
function fits(name, value) {
  if (value?.constructor !== Reflect.get(DEFAULTS, name).constructor) return false;
  if (name === "language") return Object.hasOwn(LANGUAGES, value);
  if (name === "time_zone") return timeZones().includes(value);
  const choices = optionNamed(name)?.choices ?? [];
  return !choices.length || choices.some(([choice]) => choice === value);
}

/** @returns {Record<string, any>} */
function stored() {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    // Storage is blocked, or holds something else under this name.
    return {};
  }
}

for (const [name, value] of Object.entries(stored()).filter(isRemembered)) {
  if (fits(name, value)) Reflect.set(settings, name, value);
}

/** @param {Partial<typeof DEFAULTS>} changes */
export function remember(changes) {
  Object.assign(settings, changes);
  const kept = Object.fromEntries(Object.entries(changes).filter(isRemembered));
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...stored(), ...kept }));
  } catch {
    // With storage blocked, the choice still holds for this visit.
  }
  update({ settings: state.settings + 1 });
}

/** @returns {Locale} */
export function locale() {
  const spoken = navigator.languages.map((tag) => tag.split("-")[0].toLowerCase());
  const language = settings.language || spoken.find((code) => Object.hasOwn(LANGUAGES, code)) || "en";
  const own = settings.language ? navigator.languages[spoken.indexOf(language)] : navigator.language;
  // Linux without a locale reports "en-US@posix", which Intl refuses.
  return { language, region: (own || language).split("@")[0], time_zone: settings.time_zone };
}

/** @returns {Options} */
export function options() {
  const values = OPTIONS.map(({ name, kind }) => {
    const value = Reflect.get(settings, name);
    if (kind === "auto") return [name, value === "auto" ? null : value === "on"];
    return [name, kind === "text" ? value.trim() || Reflect.get(DEFAULTS, name) : value];
  });
  return { ...Object.fromEntries(values), ...locale() };
}
