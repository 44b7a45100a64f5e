/** "Files": the pictures, uploads and artifacts of what Export would take, a page of tiles at a time. */

import { byId, make } from "../dom.js";
import { canExport, download } from "../export/download.js";
import { hasFolders, pickAndSave } from "../export/folder.js";
import { keysToExport } from "../find/ticks.js";
import { ask } from "../python.js";
import { openConversation } from "../read/reader.js";
import { options } from "../settings.js";
import { moreGroups } from "../shell/menu.js";
import { reportFailure } from "../shell/notices.js";
import { state, watch } from "../state.js";
import { t } from "../words.js";
import { drawTile, faces } from "./tile.js";

const TILES_AT_ONCE = 120;
const KINDS = ["picture", "upload", "artifact"];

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

/**
 * @param {string} label
 * @param {() => void} onclick
 */
const button = (label, onclick) => make("button", { type: "button", onclick }, t(label));

/** @param {string[] | Promise<string[]>} wanted */
async function show(wanted) {
  const choices = Object.fromEntries(state.choices);
  const count = make("p", { id: "gallery-count", role: "status" }, t("files.looking"));
  const filter = make("input", {
    type: "search",
    placeholder: t("files.filter"),
    ariaLabel: t("files.filter"),
  });
  const kind = make("select", { ariaLabel: t("files.kind") }, new Option(t("files.all"), ""));
  kind.append(...KINDS.map((name) => new Option(t(`files.${name}s`), name)));
  const list = make("ul", {});
  const earlier = button("files.earlier", () => draw(start - TILES_AT_ONCE));
  const later = button("files.later", () => draw(start + TILES_AT_ONCE));
  const saveAll = button("files.save_all", () => {
    dialog.close();
    download(wanted, "files", choices);
  });
  Object.assign(saveAll, { id: "save-files", className: "primary", disabled: true });
  const intoFolder = button("folder.save", () => {
    dialog.close();
    pickAndSave(wanted, "files");
  });
  intoFolder.hidden = true;
  const dialog = make(
    "dialog",
    { id: "gallery", ariaLabel: t("files.title") },
    make("header", {}, make("h2", {}, t("files.title")), filter, kind),
    list,
    make(
      "footer",
      {},
      count,
      earlier,
      later,
      button("files.close", () => dialog.close()),
      intoFolder,
      saveAll,
    ),
  );
  const listing = new AbortController();
  dialog.onclose = () => {
    listing.abort();
    faces.disconnect();
    dialog.remove();
  };
  earlier.hidden = later.hidden = true;
  byId("desk").append(dialog);
  dialog.showModal();

  let start = 0;
  const order = { keys: await wanted, choices, options: options() };
  const tiles = await ask("gallery", order, { signal: listing.signal });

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
    count.textContent = t(isPaged ? "files.some" : tiles.length ? "files.count" : "files.none", values);
    earlier.hidden = later.hidden = !isPaged;
    // Greying a button out altogether would drop the focus.
    [earlier.ariaDisabled, later.ariaDisabled] = [String(!start), String(values.last === found.length)];
  }

  filter.oninput = kind.onchange = () => draw(0);
  saveAll.disabled = !tiles.length;
  intoFolder.hidden = !hasFolders() || tiles.length < 2;
  draw(0);
}
