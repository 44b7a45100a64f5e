/** Starts the page. */

import { LANGUAGES } from "./declared.js";
import { byId, make } from "./dom.js";
import { loadAsset } from "./engine/edition.js";
import { FEATURES } from "./features.js";
import { setUpFilters } from "./find/filters.js";
import { focusList, setUpList } from "./find/list.js";
import { setUpOverview } from "./find/overview.js";
import { setUpPicking } from "./open/picking.js";
import { openFiles } from "./open/reading.js";
import { setUpWelcome } from "./open/welcome.js";
import { setUpReader } from "./read/reader.js";
import { locale, remember, settings } from "./settings.js";
import { setUpHeader } from "./shell/header.js";
import { dismiss, notify, reportFailure } from "./shell/notices.js";
import { followStarts } from "./shell/starting.js";
import { state } from "./state.js";
import { t, translatePage } from "./words.js";

async function start() {
  setUpHeader();
  setUpWelcome();
  setUpFilters();
  setUpList();
  setUpOverview();
  setUpReader(focusList);
  for (const setUp of FEATURES) setUp();
  const language = byId("language", HTMLSelectElement);
  for (const [code, name] of Object.entries(LANGUAGES))
    language.add(make("option", { value: code, lang: code }, name));
  const translated = translatePage().catch(async (error) => {
    if (locale().language === "en") throw error;
    // For this visit only.
    Object.assign(settings, { language: "en" });
    await translatePage();
    notify("language", { text: t("start.no_language"), trouble: true });
  });
  // From here on a dropped file is kept, rather than opened by the browser in place of the page.
  setUpPicking((files) =>
    translated.then(
      () => openFiles(files),
      () => {},
    ),
  );
  await translated;

  addEventListener("unhandledrejection", ({ reason }) => reportFailure(reason));
  language.value = locale().language;
  language.onchange = async () => {
    const [before, wanted] = [settings.language, language.value];
    try {
      // First, since every call to Python names the language from then on.
      await loadAsset(`locales/${wanted}.json`);
      if (language.value !== wanted) return;
      remember({ language: wanted });
      await translatePage();
      dismiss("language");
    } catch {
      language.value = state.language;
      remember({ language: before && state.language });
      notify("language", { text: t("start.no_language"), trouble: true });
    }
  };
  followStarts();
}

// Both are for rescue.js.
document.documentElement.dataset.scripted = "";
start().catch((error) => {
  dispatchEvent(new Event("unloaded"));
  console.error(error);
});
