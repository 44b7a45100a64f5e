/** The person's choices. Those that options.py declares as remembered are kept between visits. */

import { DEFAULTS as DECLARED, LANGUAGES, OPTIONS, PRESETS } from "./declared.js";
import { languageOf } from "./engine/tags.js";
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

/** @typedef {Partial<typeof DEFAULTS>} Changes */

/** What the person chose, whatever the preset. */
const own = { ...DEFAULTS };
/** @type {Changes} What holds only for as long as the preset does: the format it moved to, and its values as changed. */
let withPreset = {};

/** @type {Readonly<typeof DEFAULTS>} What is in force. */
export const settings = { ...DEFAULTS };

/** @param {string} name */
export const presetNamed = (name) => PRESETS.find((preset) => preset.name === name) ?? PRESETS[0];

/** @returns {Changes} */
const presetValues = (name = own.preset) => Object.fromEntries(presetNamed(name).sets);

/** What would be in force if the person had changed nothing but the preset. */
export const usualValues = () => ({ ...DEFAULTS, ...presetValues() });

export const timeZones = () => [...new Set(["", "UTC", ...Intl.supportedValuesOf("timeZone")])];

/** @param {string} name */
export const optionNamed = (name) => OPTIONS.find((option) => option.name === name);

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

/** @param {object} values */
const keepable = (values) =>
  Object.fromEntries(Object.entries(values).filter((entry) => isRemembered(entry) && fits(...entry)));

const resolve = () => Object.assign(settings, own, presetValues(), withPreset);

Object.assign(own, keepable(stored()));
withPreset = keepable({ ...stored().with_preset });
resolve();

/**
 * Ends all that held for the last preset.
 * @param {string} preset
 * @param {(format: string) => string} suit Gives the format to use in place of the person's own.
 */
export function choosePreset(preset, suit) {
  const format = suit(own.format);
  withPreset = format === own.format ? {} : { format };
  store({ preset });
}

/** @param {Changes} changes */
export function remember(changes) {
  if (changes.preset) withPreset = {};
  if (changes.format) delete withPreset.format;
  const set = presetValues(changes.preset);
  const entries = Object.entries(changes);
  Object.assign(withPreset, Object.fromEntries(entries.filter(([name]) => name in set)));
  store(Object.fromEntries(entries.filter(([name]) => !(name in set))));
}

/** @param {Changes} changes */
function store(changes) {
  Object.assign(own, changes);
  resolve();
  const kept = Object.fromEntries(Object.entries(changes).filter(isRemembered));
  // Together, since another tab may have stored another preset.
  const preset =
    own.preset === DEFAULTS.preset && !changes.preset ? {} : { preset: own.preset, with_preset: withPreset };
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...stored(), ...kept, ...preset }));
  } catch {
    // With storage blocked, the choice still holds for this visit.
  }
  update({ settings: state.settings + 1 });
}

/** @returns {Locale} */
export function locale() {
  const spoken = navigator.languages.map((tag) => languageOf(tag, (code) => Object.hasOwn(LANGUAGES, code)));
  const language = settings.language || spoken.find(Boolean) || "en";
  const tag = settings.language ? navigator.languages[spoken.indexOf(language)] : navigator.language;
  // Linux without a locale reports "en-US@posix" or "C", which Intl refuses.
  const region = tag?.match(/^[a-z]{2,3}(-[a-z0-9]{2,8})*\b/i)?.[0] ?? language;
  return { language, region, time_zone: settings.time_zone };
}

/** @returns {Options} Without the template, which may be large and changes nothing on the screen. */
export function options() {
  const values = OPTIONS.filter(({ kind }) => kind !== "file").map(({ name, kind }) => {
    const value = Reflect.get(settings, name);
    if (kind === "auto") return [name, value === "auto" ? null : value === "on"];
    if (kind !== "text") return [name, value];
    const text = name === "page_prefix" ? value.trimStart() : value.trim();
    return [name, text || Reflect.get(usualValues(), name)];
  });
  return { ...Object.fromEntries(values), ...locale() };
}
