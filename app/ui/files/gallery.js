/** "Files": the pictures, uploads and artifacts of what Export would take, a page of tiles at a time. */

import { byId } from "../dom.js";
import { canExport, download } from "../export/download.js";
import { hasFolders, pickAndSave } from "../export/folder.js";
import { keysToExport } from "../find/ticks.js";
import { ask } from "../python.js";
import { openConversation } from "../read/reader.js";
import { options } from "../settings.js";
import { openDialog } from "../shell/dialog.js";
import { moreGroups } from "../shell/menu.js";
import { reportFailure } from "../shell/notices.js";
import { allChoices, watch } from "../state.js";
import { t } from "../words.js";
import { drawTile, faces } from "./tile.js";

const TILES_AT_ONCE = 120;

export function setUp() {
  /** @param {() => string[] | Promise<string[]>} keys */
  const item = (keys) => ({
    label: t("files.title"),
    action: () => show(keys()).catch(reportFailure),
    disabled: !canExport(),
  });
  moreGroups.library.unshift(() => ({ items: [item(keysToExport)] }));
  moreGroups.conversation.push((key) => ({ items: [item(() => [key])] }));
  watch(["revision"], () => document.querySelector("#gallery")?.closest("dialog")?.close());
}

/** @param {string[] | Promise<string[]>} wanted */
async function show(wanted) {
  const dialog = openDialog("gallery");
  const [filter, kind] = [byId("gallery-filter", HTMLInputElement), byId("gallery-kind", HTMLSelectElement)];
  const [list, earlier, later] = [byId("tiles"), byId("earlier-files"), byId("later-files")];
  const listing = new AbortController();
  dialog.onclose = () => {
    listing.abort();
    faces.disconnect();
  };
  const order = { keys: await wanted, choices: allChoices(), options: options() };
  const tiles = await ask("gallery", order, { signal: listing.signal });
  if (!dialog.open) return;
  let start = 0;

  /** @param {string} key */
  function open(key) {
    dialog.close();
    openConversation(key);
  }

  /** @param {number} from */
  function draw(from) {
    const words = filter.value.trim().toLowerCase();
    const found = [...tiles.entries()].filter(
      ([, tile]) =>
        (!kind.value || tile.kind === kind.value) &&
        `${tile.name}\n${tile.title}`.toLowerCase().includes(words),
    );
    start = from < found.length ? Math.max(0, from) : start * Number(from > 0);
    const shown = found.slice(start, start + TILES_AT_ONCE);
    faces.disconnect();
    list.replaceChildren(...shown.map(([index, tile]) => drawTile(tile, index, open)));
    list.scrollTop = 0;
    const values = { count: found.length, first: start + 1, last: start + shown.length };
    const isPaged = found.length > TILES_AT_ONCE;
    byId("gallery-count").textContent = t(
      isPaged ? "files.some" : tiles.length ? "files.count" : "files.none",
      values,
    );
    earlier.hidden = later.hidden = !isPaged;
    // Greying a button out altogether would drop the focus.
    [earlier.ariaDisabled, later.ariaDisabled] = [String(!start), String(values.last === found.length)];
  }

  filter.oninput = kind.onchange = () => draw(0);
  earlier.onclick = () => draw(start - TILES_AT_ONCE);
  later.onclick = () => draw(start + TILES_AT_ONCE);
  const [saveAll, intoFolder] = [byId("save-files", HTMLButtonElement), byId("save-files-into")];
  saveAll.disabled = !tiles.length;
  saveAll.onclick = () => {
    dialog.close();
    download(wanted, "files");
  };
  intoFolder.hidden = !hasFolders() || tiles.length < 2;
  intoFolder.onclick = () => {
    dialog.close();
    pickAndSave(wanted, "files");
  };
  draw(0);
}
