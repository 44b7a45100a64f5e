/** The formats, as index.html's select lists them. */

import { byId } from "../dom.js";
import { edition } from "../engine/edition.js";
import { t } from "../words.js";

export const formatSelect = byId("format", HTMLSelectElement);

export const FORMATS = [...formatSelect.options].map((option) => ({
  option,
  name: option.value,
  combines: !("separate" in option.dataset),
  available: edition.typst || !("typst" in option.dataset),
}));

/** @param {(typeof FORMATS)[number]} format */
export function formatLabel({ name, available }) {
  return available ? t(`format.${name}`) : t("format.absent", { format: t(`format.${name}`) });
}
