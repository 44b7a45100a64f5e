/** What the menus of a conversation and of a message offer. */

import { state } from "../state.js";
import { t } from "../words.js";
import { copy } from "./clipboard.js";
import { canExport, download } from "./download.js";
import { FORMATS, formatLabel } from "./formats.js";

/**
 * @import {Options} from "../protocol.js"
 * @import {Part} from "../state.js"
 * @import {Group} from "../shell/menu.js"
 */

// Someone who asks for one message gets that message, whatever they chose for whole conversations.
const ALONE = { answers_only: false, all_branches: false, instructions: false };
// Word, PDF and Markdown, which head the list.
const USUAL_FORMATS = 3;

/**
 * @param {Part} part
 * @param {boolean} disabled
 * @param {Partial<Options>} [overrides]
 * @returns {Group}
 */
function copying(part, disabled, overrides) {
  const items = [
    { label: t("copy.markdown"), action: () => copy(part, false, overrides), disabled },
    { label: t("copy.rich"), action: () => copy(part, true, overrides), disabled },
  ];
  return { items };
}

/**
 * @param {Part} part
 * @returns {Group[]}
 */
export function conversationActions(part) {
  const disabled = !canExport() || !state.included;
  const items = ["md", "json"].map((format) => ({
    label: t(`export.as_${format}`),
    action: () => download([part.key], format),
    disabled,
  }));
  return [copying(part, disabled), { items }];
}

/**
 * @param {Part} part
 * @param {boolean} signed Whether its raw array holds storage keys or signed addresses.
 * @returns {Group[]}
 */
export function messageActions(part, signed) {
  const disabled = !canExport();
  const items = FORMATS.map((format) => ({
    label: formatLabel(format),
    action: () => download([part.key], format.name, { [part.key]: part.choice }, ALONE),
    disabled: disabled || !format.available,
    note: signed && format.name === "messages" ? t("export.signed") : undefined,
  }));
  return [
    copying(part, disabled, ALONE),
    { heading: t("export.message"), items: items.slice(0, USUAL_FORMATS) },
    { heading: t("export.message_more"), items: items.slice(USUAL_FORMATS) },
  ];
}
