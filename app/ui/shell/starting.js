/** Says so when Python cannot start or is slow to, and offers another try. */

import { textButton } from "../dom.js";
import { edition } from "../engine/edition.js";
import { missingFeatures } from "../engine/support.js";
import { startAgain } from "../open/reading.js";
import { whenStarting } from "../python.js";
import { t } from "../words.js";
import { dismiss, warn } from "./notices.js";

// A slow line and a dead one look alike, so the start goes on while the person decides.
const SLOW_MILLISECONDS = 30_000;

/** @type {Promise<void>} */
let latest;
let timer = 0;

export function followStarts() {
  whenStarting(async (ready) => {
    latest = ready;
    dismiss("engine");
    clearTimeout(timer);
    timer = setTimeout(() => offerRetry(t("start.slow")), SLOW_MILLISECONDS);
    const failure = await ready.catch((error) => error);
    if (ready !== latest) return;
    clearTimeout(timer);
    if (failure) explain(failure);
    else dismiss("engine");
  });
}

/** @param {Error} error */
function explain({ message: detail }) {
  const names = missingFeatures().join(", ");
  if (names) warn("engine", t("trouble.browser", { names }));
  // There a worker can read no Blob, and so none of the person's files.
  else if (location.protocol === "file:" && navigator.vendor.startsWith("Apple"))
    warn("engine", t("start.not_from_disk"));
  else offerRetry(t(edition.kind === "site" ? "start.failed" : "start.failed_file", { detail }));
}

/** @param {string} text */
function offerRetry(text) {
  warn("engine", text, textButton(t("start.again"), startAgain, { id: "start-again" }));
}
