/** The ways files arrive: the two pickers, and dropping files or folders anywhere on the page. */

import { byId, textButton } from "../dom.js";
import { dismiss, warn } from "../shell/notices.js";
import { t } from "../words.js";

/** @import {Picked} from "../protocol.js" */

/** @param {(files: Picked[]) => void} receive */
export function setUpPicking(receive) {
  for (const input of [byId("files", HTMLInputElement), byId("folder", HTMLInputElement)]) {
    const take = () => {
      const files = [...(input.files ?? [])].map((file) => ({
        file,
        path: file.webkitRelativePath || file.name,
      }));
      // Otherwise picking the same file again would not count as a change.
      input.value = "";
      if (input.webkitdirectory) dismiss("unlisted");
      if (files.length) receive(files);
    };
    input.addEventListener("change", take);
    // Something may have been picked before this script arrived.
    take();
  }
  byId("choose-files").onclick = byId("add-files").onclick = () => byId("files").click();
  byId("choose-folder").onclick = () => byId("folder").click();

  const veil = byId("drop-veil");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "copy";
    veil.hidden = !veil.textContent;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) veil.hidden = true;
  });
  addEventListener("drop", async (event) => {
    veil.hidden = true;
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const files = await filesIn(event.dataTransfer);
    if (files) receive(files);
  });
}

/**
 * The files and folders of a drop or a paste.
 * @param {DataTransfer} data Readable only until its event's handler first waits.
 * @returns {Promise<Picked[] | null>} Null if there are none, and the person has been told why.
 */
export async function filesIn(data) {
  /** @type {string[]} */
  const refused = [];
  /** @param {FileSystemEntry} folder */
  const list = (folder) =>
    filesBelow(folder).catch(() => {
      refused.push(folder.name);
      return [];
    });
  const found = [...data.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? list(entry) : file ? [{ file, path: file.name }] : [];
  });
  const files = (await Promise.all(found)).flat();
  dismiss("unlisted");
  // After the other files have been handed over, which may clear the notices.
  if (refused.length) setTimeout(() => offerPicker(refused));
  return files.length || !refused.length ? files : null;
}

/**
 * Chromium lists no dropped folder for a page that was opened from disk.
 * @param {string[]} names
 */
function offerPicker(names) {
  const button = textButton(t("open.folder"), () => byId("folder").click());
  warn("unlisted", t("open.unlisted", { names: names.join(", ") }), button);
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Picked[]>}
 */
async function filesBelow(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A folder is listed a hundred entries at a time. */
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (!batch.length) return found.flat();
    found.push(...(await Promise.all(batch.map(filesBelow))));
  }
}
