/** Language tags, for the page and the element. `language_of` in locales/labels.py is Python's twin. */

/**
 * Which of our languages serves a tag such as "de-AT" or "zh_TW".
 * @param {string} tag
 * @param {(language: string) => boolean} exists
 */
export function languageOf(tag, exists) {
  try {
    // Intl knows that "iw" is now "he", and that Hong Kong writes "Hant".
    const { language, script, region } = new Intl.Locale(
      tag.trim().replaceAll("_", "-").split(/[.@]/)[0],
    ).maximize();
    return [`${language}-${region}`, `${language}-${script}`, language].find(exists);
  } catch {
    return undefined;
  }
}
