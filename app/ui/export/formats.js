/** The formats, and which of them this edition can make. */

import { FORMATS as DECLARED } from "../declared.js";
import { byId } from "../dom.js";
import { edition } from "../engine/edition.js";
import { t } from "../words.js";

export const formatSelect = byId("format", HTMLSelectElement);

export const FORMATS = DECLARED.map(({ name, typeset }) => ({
  option: new Option("", name),
  name,
  available: edition.typst || !typeset,
}));

/** @param {(typeof FORMATS)[number]} format */
export function formatLabel({ name, available }) {
  return available ? t(`format.${name}`) : t("format.absent", { format: t(`format.${name}`) });
}
