/** The options panel. Each field is named after the setting that it shows. */

import { byId } from "../dom.js";
import { DEFAULT_OPTIONS, remember, setRedactWords, settings } from "../settings.js";
import { TYPING_PAUSE_MILLISECONDS, watch } from "../state.js";
import { t } from "../words.js";
import { FORMATS, formatSelect } from "./formats.js";

const panel = byId("options-panel");
const form = byId("options", HTMLFormElement);
const redact = byId("redact", HTMLInputElement);
const words = byId("redact-words", HTMLTextAreaElement);
const zones = /** @type {HTMLSelectElement} */ (form.elements.namedItem("time_zone"));
const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);

export function setUpOptions() {
  for (const field of fields) {
    field.oninput = () => remember({ [field.name]: field.type === "checkbox" ? field.checked : field.value });
  }
  form.onsubmit = (event) => event.preventDefault();
  redact.onchange = () => remember({ redact: redact.checked });
  let pause = 0;
  words.oninput = () => {
    // Nobody lists words to hide and wants them shown.
    if (words.value.trim() && !settings.redact) remember({ redact: true });
    clearTimeout(pause);
    pause = setTimeout(takeWords, TYPING_PAUSE_MILLISECONDS);
  };
  words.onblur = takeWords;
  byId("reset-options").onclick = () => remember(DEFAULT_OPTIONS);
  byId("toggle-options").onclick = () => show(Boolean(panel.hidden));
  byId("close-options").onclick = () => show(false);
  panel.onkeydown = ({ key }) => {
    if (key === "Escape") show(false);
  };
  byId("add-words").onclick = () => {
    show(true);
    words.focus();
  };
  watch(["settings", "language"], draw);
}

function takeWords() {
  setRedactWords(words.value.split("\n").flatMap((line) => line.trim() || []));
}

/** @param {boolean} open */
function show(open) {
  panel.hidden = !open;
  byId("toggle-options").ariaExpanded = String(open);
  draw();
  byId(open ? "options-title" : "toggle-options").focus();
}

function draw() {
  redact.checked = settings.redact;
  if (panel.hidden) return;
  if (!zones.length) {
    const names = new Set(["", "UTC", ...Intl.supportedValuesOf("timeZone")]);
    zones.append(...[...names].map((name) => new Option(name.replaceAll("_", " "), name)));
  }
  zones.options[0].text = t("options.own_zone", {
    zone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  const combines = FORMATS[formatSelect.selectedIndex].combines;
  byId("combine-hint").hidden = combines;
  for (const field of fields) {
    const value = Reflect.get(settings, field.name);
    if (field.type === "checkbox") field.checked = value;
    else if (field.value !== value) field.value = value;
    if (field.name === "combine") field.disabled = !combines;
  }
}
