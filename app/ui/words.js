/** The page's own words, from locales/. Sentences about conversations and files come translated from Python. */

import { loadAsset } from "./engine/edition.js";
import { locale } from "./settings.js";
import { state, update } from "./state.js";

/** @type {Record<string, string>} */
let catalogue = {};
let numbers = new Intl.NumberFormat();
let plurals = new Intl.PluralRules();
/** @type {Map<string, Parameters<typeof t>>} The phrases of this moment, and what each was made from. */
const recent = new Map();

/**
 * A catalogue entry with its {values} filled in. A `count` picks a plural form such as "key.few", if it has one.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  const count = Number(values.count);
  const form =
    "count" in values && (catalogue[`${key}.=${count}`] ?? catalogue[`${key}.${plurals.select(count)}`]);
  const text = (form || catalogue[key]).replace(/\{(\w+)\}/g, (whole, name, at) => {
    const value = values[name] ?? whole;
    const isRtl = document.dir === "rtl";
    // These marks keep a number from clinging to a Latin word before the phrase, and a file's name whole.
    if (typeof value === "number") return (isRtl && !at ? "\u200f" : "") + numbers.format(value);
    return isRtl && /\p{L}/u.test(value) ? `\u2068${value}\u2069` : value;
  });
  if (!recent.size) setTimeout(() => recent.clear());
  recent.set(text, [key, values]);
  return text;
}

/**
 * Finds the phrases in an element that has only just been built.
 * @param {Element} element
 * @returns {() => void} Words them anew, in the page's language of that moment.
 */
export function rewording(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  /** @type {[Node, Parameters<typeof t>[]][]} */
  const worded = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const phrases = phrasesOf(node.textContent ?? "");
    if (phrases?.length && !node.parentElement?.closest("bdi")) worded.push([node, phrases]);
  }
  return () => {
    for (const [node, phrases] of worded) node.textContent = phrases.map((phrase) => t(...phrase)).join(" ");
  };
}

/**
 * @param {string} text
 * @returns {Parameters<typeof t>[] | undefined} Nothing unless recent phrases make up all of it.
 */
function phrasesOf(text) {
  if (!text) return [];
  for (const [words, phrase] of recent) {
    const rest = words && text.startsWith(words) && phrasesOf(text.slice(words.length).trimStart());
    if (rest) return [phrase, ...rest];
  }
}

/** @param {number} value */
export const number = (value) => numbers.format(value);

/** @param {number} bytes */
export function fileSize(bytes) {
  const [large, name] = bytes < 1e9 ? [bytes / 1e6, "megabyte"] : [bytes / 1e9, "gigabyte"];
  const [amount, unit] = bytes < 1e5 ? [Math.ceil(bytes / 1e3), "kilobyte"] : [large, name];
  return amount.toLocaleString(locale().region, { style: "unit", unit, maximumFractionDigits: 1 });
}

/** Puts the page in the language that the settings ask for. */
export async function translatePage() {
  const { language, region } = locale();
  if (language === state.language) return;
  const { page, labels } = JSON.parse(await (await loadAsset(`locales/${language}.json`)).text());
  if (language !== locale().language) return;
  catalogue = page;
  numbers = new Intl.NumberFormat(region);
  plurals = new Intl.PluralRules(language);
  Object.assign(document.documentElement, { lang: language, dir: labels.direction });
  translate(document);
  update({ language });
}

/** @param {ParentNode} root */
export function translate(root) {
  for (const element of root.querySelectorAll("[data-t], [data-t-label], [data-t-placeholder]")) {
    const { t: text, tLabel, tPlaceholder } = /** @type {HTMLElement} */ (element).dataset;
    if (text) element.textContent = t(text);
    if (tLabel) element.ariaLabel = t(tLabel);
    if (tLabel && element.matches("button")) element.setAttribute("title", t(tLabel));
    if (tPlaceholder) element.setAttribute("placeholder", t(tPlaceholder));
  }
}
