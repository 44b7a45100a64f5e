/** The options panel, and the Redact box. */

import { OPTIONS } from "../declared.js";
import { byId, make, worded } from "../dom.js";
import { choosePreset, DEFAULTS, presetNamed, presetValues, remember, settings } from "../settings.js";
import { state, watch } from "../state.js";
import { t } from "../words.js";
import { control } from "./control.js";
import { drawPages, pagesOffer } from "./pages.js";
import { drawPreset, presetHead } from "./presets.js";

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
const inView = make("div", { id: "preset-options" });
const folded = make("div");
const changes = make("span", { className: "badge" });
const fold = make(
  "details",
  { id: "more-options" },
  make("summary", {}, worded(make("span"), "options.more"), changes),
  folded,
);
/** The preset and the language for which the controls are arranged. */
let arranged = "";

export function setUp() {
  const redaction = make(
    "fieldset",
    {},
    worded(make("legend"), "redact.title"),
    worded(make("p", { className: "hint" }), "redact.what"),
    ...controls.flatMap(({ option, element }) => (option.group in GROUPS ? [] : element)),
  );
  // In the page from the start, where they are given their words.
  folded.append(...ordinary.map(({ element }) => element));
  byId("reset-options").before(presetHead, pagesOffer, inView, fold, redaction);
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
  // The tick outlasts a reload and the list does not, which nobody should learn from the export.
  const unlisted = settings.redact && !settings.redact_words.length;
  byId("no-words").hidden = !unlisted;
  redact.setAttribute("aria-describedby", unlisted ? "no-words" : "");
  drawPreset(!panel.hidden);
  drawPages(!panel.hidden);
  if (panel.hidden) return;
  arrange();
  for (const { draw } of controls) draw();
  const usual = { ...DEFAULTS, ...presetValues() };
  const count = ordinary.filter(
    ({ option: { name }, element }) =>
      folded.contains(element) &&
      !element.matches(".idle, [hidden]") &&
      Reflect.get(settings, name) !== Reflect.get(usual, name),
  ).length;
  Object.assign(changes, { hidden: !count, textContent: t("options.changed", { count }) });
}

/** Puts the preset's own controls in view, and folds the rest. */
function arrange() {
  const { name, controls: wanted } = presetNamed(settings.preset);
  if (arranged === `${name} ${state.language}`) return;
  arranged = `${name} ${state.language}`;
  const own = wanted.flatMap((one) => ordinary.filter(({ option }) => option.name === one));
  const isLong = name === DEFAULTS.preset;
  inView.replaceChildren(...(isLong ? grouped(own) : own.map(({ element }) => element)));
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
