/** How many files, words and tokens the context preset would give. */

import { byId } from "../dom.js";
import { keysToExport } from "../find/ticks.js";
import { ask, nameOf } from "../python.js";
import { locale, options } from "../settings.js";
import { reportFailure } from "../shell/notices.js";
import { allChoices, exportCount, state, TYPING_PAUSE_MILLISECONDS, watch } from "../state.js";
import { t } from "../words.js";
import { canExport } from "./download.js";
import { formatSelect } from "./formats.js";

const line = byId("context-size");
let counting = new AbortController();
let pause = 0;
/** Counting is an export's work, and the list is drawn again more often than it changes. */
let last = { of: "", size: { files: 0, words: 0, tokens: 0 } };

export function setUp() {
  watch(["listed", "ticked", "choices", "settings", "language", "reading"], draw);
  // An export should not have to share the workers with its own rehearsal.
  watch(["exporting"], () => line.ariaBusy === "true" && draw());
}

function draw() {
  counting.abort();
  clearTimeout(pause);
  const { context, notes } = options();
  line.hidden = !context || Boolean(notes) || formatSelect.value !== "md" || !exportCount();
  if (line.hidden) return;
  Object.assign(line, { textContent: t("context.counting"), ariaBusy: "true" });
  if (canExport()) pause = setTimeout(measure, TYPING_PAUSE_MILLISECONDS);
}

async function measure() {
  counting = new AbortController();
  const { signal } = counting;
  try {
    const order = { keys: await keysToExport(), choices: allChoices(), options: options() };
    signal.throwIfAborted();
    const of = JSON.stringify([order, state.revision]);
    if (of !== last.of) last = { of, size: await ask("context_size", order, { signal }) };
    const { files, words, tokens } = last.size;
    const rough = tokens.toLocaleString(locale().region, { maximumSignificantDigits: 2 });
    line.textContent = t("context.size", { files, words, tokens: rough });
  } catch (error) {
    if (signal.aborted) return;
    line.textContent = nameOf(error) === "WordLimitError" ? t("context.too_few") : "";
    if (!line.textContent) reportFailure(error);
  }
  line.ariaBusy = "false";
}
