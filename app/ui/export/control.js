/** The control of one declared option. Its field is named after the setting that it shows. */

import { make, showText, worded } from "../dom.js";
import { remember, settings, timeZones } from "../settings.js";
import { afterPause } from "../state.js";
import { t } from "../words.js";
import { ruledOut } from "./rules.js";
import { templatePicker } from "./template.js";

/** @typedef {(typeof import("../declared.js").OPTIONS)[number]} Declared */

// Scripts written for the first release may set these before they choose the format.
const FOR_ANY_FORMAT = ["paper", "front_matter"];

/** @param {Declared} option */
export function control(option) {
  const { name, kind } = option;
  const field = Object.assign(/** @type {HTMLInputElement} */ (fieldFor(option)), { name });
  const words = worded(make("span"), option.label);
  const label =
    kind === "switch" ? make("label", { className: "check" }, field, words) : make("label", {}, words, field);
  const id = (option.hint.split(".")[1] ?? `${name}_hint`).replaceAll("_", "-");
  const hint = make("p", { id, className: "hint" });
  field.setAttribute("aria-describedby", id);
  const picker = kind === "file" ? templatePicker(field) : undefined;
  const element = make("div", { className: "control" }, label, picker?.element, hint);

  const take = () => remember({ [name]: entered(kind, field) });
  if (kind === "list") {
    field.oninput = afterPause(take);
    field.onblur = take;
  } else if (!picker) field.oninput = take;

  function draw() {
    if (name === "time_zone" && field instanceof HTMLSelectElement) drawZones(field);
    const cause = ruledOut(option);
    field.disabled = Boolean(cause) && !(cause === "format" && FOR_ANY_FORMAT.includes(name));
    element.hidden = Boolean(option.needs) && !Reflect.get(settings, option.needs);
    element.classList.toggle("idle", Boolean(cause));
    const excuse =
      cause === "format"
        ? option.excuse
        : cause === "combine" && name === "name_pattern" && "options.named_by_title";
    const key = excuse || (cause ? "" : option.hint);
    showText(hint, key && t(key));
    const value = Reflect.get(settings, name);
    const typing = kind === "list" && field === document.activeElement;
    if (kind === "switch") field.checked = value;
    else if (picker) picker.draw();
    // What is being typed stays as it is.
    else if (!typing && entered(kind, field) !== value)
      field.value = kind === "list" ? value.join("\n") : value || "";
  }
  return { option, element, draw };
}

/**
 * @param {Declared} option
 * @returns {HTMLElement}
 */
function fieldFor({ name, kind, choices }) {
  if (choices.length || name === "time_zone")
    return make("select", {}, ...choices.map(([value, key]) => worded(new Option("", value), key)));
  if (kind === "list") return make("textarea", { id: name.replaceAll("_", "-"), rows: 3, spellcheck: false });
  if (kind === "number") return make("input", { type: kind, min: "0" });
  return make("input", { type: kind === "switch" ? "checkbox" : kind, spellcheck: false });
}

/**
 * @param {string} kind
 * @param {HTMLInputElement} field
 */
function entered(kind, { checked, value }) {
  if (kind === "switch") return checked;
  if (kind === "number") return Math.max(0, Math.trunc(Number(value)));
  return kind === "list" ? value.split("\n").flatMap((line) => line.trim() || []) : value;
}

/** @param {HTMLSelectElement} select */
function drawZones(select) {
  if (!select.length)
    select.append(...timeZones().map((zone) => new Option(zone.replaceAll("_", " "), zone)));
  select.options[0].text = t("options.own_zone", {
    zone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
}
