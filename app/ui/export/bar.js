/** The export bar. */

import { byId } from "../dom.js";
import { keysToExport } from "../find/ticks.js";
import { ask, latestOnly } from "../python.js";
import { remember } from "../settings.js";
import { exportCount, state, watch } from "../state.js";
import { t } from "../words.js";
import { canExport, download } from "./download.js";
import { FORMATS, formatLabel, formatSelect, showFormat } from "./formats.js";

const exportListed = byId("export", HTMLButtonElement);
const exportOpen = byId("export-open", HTMLButtonElement);

export function setUp() {
  formatSelect.append(...FORMATS.map(({ option }) => option));
  showFormat();
  formatSelect.onchange = () => remember({ format: formatSelect.value });
  exportListed.onclick = () => download(keysToExport(), formatSelect.value);
  exportOpen.onclick = () => state.open && download([state.open], formatSelect.value);
  watch(["language"], () => {
    for (const format of FORMATS)
      Object.assign(format.option, { text: formatLabel(format), disabled: !format.available });
  });
  watch(["listed", "ticked", "open", "included", "reading", "exporting", "language"], draw);
  watch(["listed", "ticked", "open", "settings"], drawSignedNotice);
}

/** Someone who has just prepared one conversation should not send all the others by pressing the bold button. */
export const openLeads = () => Boolean(state.open) && !state.ticked.size && state.listed.matched !== 1;

function draw() {
  const count = exportCount();
  const key = state.ticked.size ? "export.ticked" : count ? "export.listed" : "export.title";
  byId("export-label").textContent = t(key, { count });
  exportListed.disabled = !canExport() || !count;
  exportOpen.hidden = !state.open;
  exportOpen.classList.toggle("primary", openLeads());
  exportListed.classList.toggle("primary", !openLeads());
  exportOpen.disabled = !canExport() || !state.included;
}

/** A raw message array is written back unchanged, private addresses and all, so the person is told first. */
const drawSignedNotice = latestOnly(async () => {
  const notice = byId("signed-notice");
  if (formatSelect.value !== "messages" || !state.listed.complete) {
    notice.hidden = true;
    return;
  }
  const keys = [...(await keysToExport()), ...(state.open ? [state.open] : [])];
  notice.hidden = !(await ask("signed", { keys }));
});
