/** The formats, and which of them this edition can make. */

import { FORMATS as DECLARED } from "../declared.js";
import { byId } from "../dom.js";
import { edition } from "../engine/edition.js";
import { settings } from "../settings.js";
import { watch } from "../state.js";
import { t } from "../words.js";

export const formatSelect = byId("format", HTMLSelectElement);

export const FORMATS = DECLARED.map(({ name, typeset }) => ({
  option: new Option("", name),
  name,
  available: edition.typst || !typeset,
}));

/** @param {string} format */
export const isAvailable = (format) => FORMATS.some(({ name, available }) => available && name === format);

export function showFormat() {
  formatSelect.value = isAvailable(settings.format) ? settings.format : FORMATS[0].name;
}

// As this module loads, and so ahead of all who read the list when the settings change.
watch(["settings"], showFormat);

/** @param {(typeof FORMATS)[number]} format */
export function formatLabel({ name, available }) {
  return available ? t(`format.${name}`) : t("format.absent", { format: t(`format.${name}`) });
}
