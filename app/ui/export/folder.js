/** "Save into a folder", where the browser can, for several conversations or for notes. */

import { byId, make, worded } from "../dom.js";
import { keysToExport } from "../find/ticks.js";
import { nameOf } from "../python.js";
import { options } from "../settings.js";
import { notify, toast } from "../shell/notices.js";
import { state, watch } from "../state.js";
import { t } from "../words.js";
import { canExport, saveInto } from "./download.js";
import { formatSelect } from "./formats.js";

export const hasFolders = () => "showDirectoryPicker" in window;

export function setUp() {
  if (!hasFolders()) return;
  const button = make("button", { id: "save-folder", type: "button", hidden: true });
  button.onclick = () => pickAndSave(keysToExport(), formatSelect.value);
  byId("export").before(worded(button, "folder.save"));
  watch(["listed", "ticked", "open", "reading", "exporting", "settings"], () => {
    const count = state.ticked.size || state.listed.matched;
    // Someone who has opened a conversation, and ticked none, is after that one.
    const several = count > 1 && (state.ticked.size > 0 || !state.open);
    button.hidden = !(several || (options().notes && formatSelect.value === "md"));
    button.disabled = !canExport() || !count;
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
    return notify("export", { text: t("folder.refused"), trouble: true });
  }
  await saveInto(folder, keys, format, Object.fromEntries(state.choices));
}
