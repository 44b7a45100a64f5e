/** Starts the page. */

import { LANGUAGES } from "./declared.js";
import { byId, make } from "./dom.js";
import { missingFeatures } from "./engine/support.js";
import { FEATURES } from "./features.js";
import { setUpFilters } from "./find/filters.js";
import { focusList, setUpList } from "./find/list.js";
import { setUpOverview } from "./find/overview.js";
import { setUpPicking } from "./open/picking.js";
import { openFiles } from "./open/reading.js";
import { setUpWelcome } from "./open/welcome.js";
import { started } from "./python.js";
import { setUpReader } from "./read/reader.js";
import { locale, remember } from "./settings.js";
import { setUpHeader } from "./shell/header.js";
import { notify, reportFailure } from "./shell/notices.js";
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
  const translated = translatePage();
  // From here on a dropped file is kept, rather than opened by the browser in place of the page.
  setUpPicking((files) => translated.then(() => openFiles(files)));
  await translated;

  addEventListener("unhandledrejection", ({ reason }) => reportFailure(reason));
  language.value = locale().language;
  language.onchange = () => {
    remember({ language: language.value });
    translatePage();
  };

  await started.catch((error) => {
    const names = missingFeatures().join(", ");
    const text = names ? t("trouble.browser", { names }) : t("trouble.start", { detail: error.message });
    notify("engine", { text, trouble: true });
  });
}

start();
