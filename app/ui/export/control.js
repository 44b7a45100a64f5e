/** The control of one declared option. Its field is named after the setting that it shows. */

import { make, worded } from "../dom.js";
import { remember, settings, timeZones } from "../settings.js";
import { TYPING_PAUSE_MILLISECONDS } from "../state.js";
import { t } from "../words.js";

/** @typedef {(typeof import("../declared.js").OPTIONS)[number]} Declared */

/** @param {Declared} option */
export function control(option) {
  const { name, kind } = option;
  const field = Object.assign(/** @type {HTMLInputElement} */ (fieldFor(option)), { name });
  const words = worded(make("span"), option.label);
  const label =
    kind === "switch" ? make("label", { className: "check" }, field, words) : make("label", {}, words, field);
  const id = (option.hint.split(".")[1] ?? `${name}_hint`).replaceAll("_", "-");
  const hint = make("p", { id, className: "hint" });
  if (option.hint || option.excuse) field.setAttribute("aria-describedby", id);

  const take = () => remember({ [name]: entered(kind, field) });
  if (kind === "list") {
    let pause = 0;
    field.oninput = () => {
      clearTimeout(pause);
      pause = setTimeout(take, TYPING_PAUSE_MILLISECONDS);
    };
    field.onblur = take;
  } else if (kind === "file")
    field.onchange = async () => remember({ [name]: await base64(field.files?.[0]) });
  else field.oninput = take;

  /** @param {string} format */
  function draw(format) {
    if (name === "time_zone" && field instanceof HTMLSelectElement) drawZones(field);
    field.disabled = !option.formats.includes(format);
    const key = (field.disabled && option.excuse) || option.hint;
    Object.assign(hint, { hidden: !key, textContent: key && t(key) });
    const value = Reflect.get(settings, name);
    const typing = kind === "list" && field === document.activeElement;
    if (kind === "switch") field.checked = value;
    // What is being typed stays as it is, and a file field can only be emptied.
    else if (kind === "file" ? !value : !typing && entered(kind, field) !== value)
      field.value = kind === "list" ? value.join("\n") : value;
  }
  return { option, elements: [label, hint], draw };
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

/** @param {File} [file] */
async function base64(file) {
  const bytes = new Uint8Array((await file?.arrayBuffer()) ?? []);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {HTMLSelectElement} select */
function drawZones(select) {
  if (!select.length)
    select.append(...timeZones().map((zone) => new Option(zone.replaceAll("_", " "), zone)));
  select.options[0].text = t("options.own_zone", {
    zone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
}
