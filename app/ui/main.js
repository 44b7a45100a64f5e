/** Starts the page. */

import { FEATURES } from "./features.js";
import { setUpFilters } from "./find/filters.js";
import { focusList, setUpList } from "./find/list.js";
import { setUpOverview } from "./find/overview.js";
import { setUpPicking } from "./open/picking.js";
import { openFiles } from "./open/reading.js";
import { setUpWelcome } from "./open/welcome.js";
import { setUpReader } from "./read/reader.js";
import { setUpHeader } from "./shell/header.js";
import { setUpLanguage } from "./shell/language.js";
import { reportFailure } from "./shell/notices.js";
import { followStarts } from "./shell/starting.js";

async function start() {
  setUpHeader();
  setUpWelcome();
  setUpFilters();
  setUpList();
  setUpOverview();
  setUpReader(focusList);
  for (const setUp of FEATURES) setUp();
  const translated = setUpLanguage();
  // From here on a dropped file is kept, rather than opened by the browser in place of the page.
  setUpPicking((files) =>
    translated.then(
      () => openFiles(files),
      () => {},
    ),
  );
  await translated;

  addEventListener("unhandledrejection", ({ reason }) => reportFailure(reason));
  followStarts();
}

// Both are for rescue.js.
document.documentElement.dataset.scripted = "";
start().catch((error) => {
  dispatchEvent(new Event("unloaded"));
  console.error(error);
});
