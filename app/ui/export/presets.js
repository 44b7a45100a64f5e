/** The list of presets. It heads the options, and stands in the export bar while they are shut. */

import { PRESETS } from "../declared.js";
import { byId, worded } from "../dom.js";
import { choosePreset, DEFAULTS, optionNamed, presetNamed, settings } from "../settings.js";
import { t } from "../words.js";
import { formatSelect, isAvailable } from "./formats.js";

const select = byId("preset", HTMLSelectElement);
const [label, misfit] = [byId("preset-label"), byId("preset-misfit")];

select.append(...PRESETS.map(({ name }) => worded(new Option("", name), `options.preset_${name}`)));
select.onchange = () => {
  const preset = presetNamed(select.value);
  const suited = isAvailable(preset.format) ? preset.format : DEFAULTS.format;
  choosePreset(preset.name, (own) => (serves(own, preset) ? own : suited));
};

/** @param {boolean} open Whether the options are. */
export function drawPreset(open) {
  select.value = settings.preset;
  if (open !== label.contains(select)) open ? label.append(select) : formatSelect.before(select);
  // The usual preset needs no control in the bar, and is there for scripts alone.
  const unseen = !open && settings.preset === DEFAULTS.preset && select !== document.activeElement;
  select.classList.toggle("unseen", unseen);
  Object.assign(select, { tabIndex: unseen ? -1 : 0, ariaHidden: String(unseen) });
  if (!open) return;
  const preset = presetNamed(settings.preset);
  byId("preset-purpose").textContent = t(`preset.${preset.name}`);
  misfit.hidden = serves(formatSelect.value, preset);
  if (!misfit.hidden) misfit.textContent = t("preset.misfit", { format: t(`format.${preset.format}`) });
}

/**
 * @param {string} format
 * @param {(typeof PRESETS)[number]} preset
 */
function serves(format, { sets }) {
  const purposes = sets.map(([name]) => optionNamed(String(name))).filter((one) => one?.group === "purpose");
  return isAvailable(format) && purposes.every((one) => one?.formats.includes(format));
}
