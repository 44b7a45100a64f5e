/** Which options the export in hand would ignore. */

import { optionNamed, settings } from "../settings.js";
import { exportCount } from "../state.js";
import { formatSelect } from "./formats.js";

/**
 * @param {import("./control.js").Declared} option
 * @returns {string} "format", or the switch that overrules it. Empty if it is obeyed.
 */
export function ruledOut({ formats, unless }) {
  const overruling = unless.find(isInForce);
  return overruling ?? (formats.includes(formatSelect.value) ? "" : "format");
}

/**
 * @param {string} name Of a switch.
 * @returns {boolean}
 */
export function isInForce(name) {
  const option = optionNamed(name);
  if (name === "combine" && exportCount() < 2) return false;
  return Boolean(option && Reflect.get(settings, name) && !ruledOut(option));
}
