/** The list of languages. */

import { LANGUAGES } from "../declared.js";
import { byId, make } from "../dom.js";
import { loadAsset } from "../engine/edition.js";
import { locale, remember, settings } from "../settings.js";
import { state } from "../state.js";
import { t, translatePage } from "../words.js";
import { dismiss, warn } from "./notices.js";

const select = byId("language", HTMLSelectElement);

/** Resolves once the page has its words. */
export async function setUpLanguage() {
  for (const [code, name] of Object.entries(LANGUAGES))
    select.add(make("option", { value: code, lang: code }, name));
  try {
    await translatePage();
  } catch (error) {
    if (locale().language === "en") throw error;
    // For this visit only.
    Object.assign(settings, { language: "en" });
    await translatePage();
    warn("language", t("start.no_language"));
  }
  select.value = locale().language;
  select.onchange = change;
}

async function change() {
  const [before, wanted] = [settings.language, select.value];
  try {
    // First, since every call to Python names the language from then on.
    await loadAsset(`locales/${wanted}.json`);
    if (select.value !== wanted) return;
    remember({ language: wanted });
    await translatePage();
    dismiss("language");
  } catch {
    select.value = state.language;
    remember({ language: before && state.language });
    warn("language", t("start.no_language"));
  }
}
