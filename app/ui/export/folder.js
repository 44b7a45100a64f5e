/** "Save into a folder", where the browser can: in the menu, and in the bar for a selection or for notes. */

import { byId } from "../dom.js";
import { keysToExport } from "../find/ticks.js";
import { nameOf } from "../python.js";
import { options } from "../settings.js";
import { moreGroups } from "../shell/menu.js";
import { toast, warn } from "../shell/notices.js";
import { exportCount, state, watch } from "../state.js";
import { t } from "../words.js";
import { canExport, saveInto } from "./download.js";
import { formatSelect } from "./formats.js";

export const hasFolders = () => "showDirectoryPicker" in window;

export function setUp() {
  if (!hasFolders()) return;
  const button = byId("save-folder", HTMLButtonElement);
  const action = () => pickAndSave(keysToExport(), formatSelect.value);
  const isIdle = () => !canExport() || !exportCount();
  button.onclick = action;
  moreGroups.library.push(() => ({ items: [{ label: t("folder.save"), action, disabled: isIdle() }] }));
  watch(["listed", "ticked", "reading", "exporting", "settings"], () => {
    button.hidden = state.ticked.size < 2 && !(options().notes && formatSelect.value === "md");
    button.disabled = isIdle();
  });
}

/**
 * @param {string[] | Promise<string[]>} keys
 * @param {string} format
 */
export async function pickAndSave(keys, format) {
  let folder;
  try {
    folder = await Reflect.get(window, "showDirectoryPicker")({ id: "chatbinder", mode: "readwrite" });
  } catch (error) {
    // The browser gives this one name to a closed dialogue and to "Don't allow".
    if (nameOf(error) === "AbortError") return toast(t("folder.unchosen"));
    return warn("export", t("folder.refused"));
  }
  await saveInto(folder, keys, format);
}
