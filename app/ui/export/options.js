/** The options panel, and the Redact box. */

import { OPTIONS } from "../declared.js";
import { byId, make, worded } from "../dom.js";
import { DEFAULTS, remember, settings } from "../settings.js";
import { watch } from "../state.js";
import { control } from "./control.js";
import { formatSelect } from "./formats.js";

/** The words for each `Group` of options.py: its heading, and a hint if it has one. */
const GROUPS = {
  purpose: ["options.purpose"],
  content: ["options.content"],
  look: ["options.look"],
  documents: ["options.documents"],
  redaction: ["redact.title", "redact.what"],
};

const panel = byId("options-panel");
const redact = byId("redact", HTMLInputElement);
const controls = OPTIONS.filter((option) => option.panel).map(control);

export function setUp() {
  for (const [group, [heading, hint]] of Object.entries(GROUPS)) {
    const members = controls.flatMap(({ option, elements }) => (option.group === group ? elements : []));
    const opening = hint && worded(make("p", { className: "hint" }), hint);
    byId("reset-options").before(make("fieldset", {}, worded(make("legend"), heading), opening, ...members));
  }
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
  watch(["settings", "language"], draw);
}

/** Redaction is left alone, or tidying up would let out what the person has hidden. */
function restoreDefaults() {
  const names = controls.flatMap(({ option }) => (option.group === "redaction" ? [] : option.name));
  remember(Object.fromEntries(names.map((name) => [name, Reflect.get(DEFAULTS, name)])));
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
  // The tick outlasts a reload and the list does not, which nobody should learn from the export.
  const unlisted = settings.redact && !settings.redact_words.length;
  byId("no-words").hidden = !unlisted;
  redact.setAttribute("aria-describedby", unlisted ? "no-words" : "");
  if (!panel.hidden) for (const { draw } of controls) draw(formatSelect.value);
}
