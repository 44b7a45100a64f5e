/** The options panel, and the Redact box. */

import { OPTIONS } from "../declared.js";
import { byId, make, showText } from "../dom.js";
import { choosePreset, DEFAULTS, presetNamed, remember, settings, usualValues } from "../settings.js";
import { state, watch } from "../state.js";
import { t } from "../words.js";
import { control } from "./control.js";
import { drawPages } from "./pages.js";
import { drawPreset } from "./presets.js";

/** The headings of the groups of options.py, but for redaction. */
const GROUPS = {
  purpose: "options.this_document",
  content: "options.content",
  look: "options.look",
  documents: "options.documents",
};

const panel = byId("options-panel");
const redact = byId("redact", HTMLInputElement);
const controls = OPTIONS.filter((option) => option.panel).map(control);
const ordinary = controls.filter(({ option }) => option.group in GROUPS);
const folded = byId("folded-options");
/** The preset and the language for which the controls are arranged. */
let arranged = "";

export function setUp() {
  // In the page from the start, where they are given their words.
  for (const { option, element } of controls)
    (option.group in GROUPS ? folded : byId("redaction-options")).append(element);
  drawPreset(false);
  byId("options").onsubmit = (event) => event.preventDefault();
  redact.onchange = () => remember({ redact: redact.checked });
  const words = byId("redact-words", HTMLTextAreaElement);
  words.addEventListener("input", () => {
    // Nobody lists words to hide and wants them shown.
    if (words.value.trim() && !settings.redact) remember({ redact: true });
  });
  byId("reset-options").onclick = restoreDefaults;
  byId("toggle-options").onclick = () => show(Boolean(panel.hidden));
  byId("close-options").onclick = () => show(false);
  panel.onkeydown = ({ key }) => {
    if (key === "Escape") show(false);
  };
  byId("add-words").onclick = byId("no-words").onclick = () => {
    show(true);
    words.focus();
  };
  watch(["settings", "language", "ticked", "listed"], draw);
}

/** Redaction is left alone, or tidying up would let out what the person has hidden. */
function restoreDefaults() {
  choosePreset(DEFAULTS.preset, (own) => own);
  remember(Object.fromEntries(ordinary.map(({ option: { name } }) => [name, Reflect.get(DEFAULTS, name)])));
}

/** @param {boolean} open */
function show(open) {
  panel.hidden = !open;
  byId("toggle-options").ariaExpanded = String(open);
  draw();
  byId(open ? "options-title" : "toggle-options").focus();
}

function draw() {
  if (!state.language) return;
  redact.checked = settings.redact;
  // The switch outlasts a reload and the list does not, which nobody should learn from the export.
  const unlisted = settings.redact && !settings.redact_words.length;
  byId("no-words").hidden = !unlisted;
  redact.setAttribute("aria-describedby", unlisted ? "no-words" : "");
  drawPreset(!panel.hidden);
  drawPages(!panel.hidden);
  if (panel.hidden) return;
  arrange();
  for (const { draw } of controls) draw();
  const usual = usualValues();
  const count = ordinary.filter(
    ({ option: { name }, element }) =>
      folded.contains(element) &&
      !element.matches(".idle, [hidden]") &&
      Reflect.get(settings, name) !== Reflect.get(usual, name),
  ).length;
  showText(byId("changed-count"), count > 0 && t("options.changed", { count }));
}

/** Puts the preset's own controls in view, and folds the rest. */
function arrange() {
  const { name, controls: wanted } = presetNamed(settings.preset);
  if (arranged === `${name} ${state.language}`) return;
  arranged = `${name} ${state.language}`;
  const own = wanted.flatMap((one) => ordinary.filter(({ option }) => option.name === one));
  const isLong = name === DEFAULTS.preset;
  byId("preset-options").replaceChildren(...(isLong ? grouped(own) : own.map(({ element }) => element)));
  folded.replaceChildren(...grouped(ordinary.filter((one) => !own.includes(one))));
}

/** @param {typeof controls} some */
function grouped(some) {
  return Object.entries(GROUPS).flatMap(([group, heading]) => {
    const members = some.filter(({ option }) => option.group === group);
    const elements = members.map(({ element }) => element);
    return members.length ? make("fieldset", {}, make("legend", {}, t(heading)), ...elements) : [];
  });
}
